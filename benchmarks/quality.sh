#!/bin/sh
# The figures of docs/quality.md. The argument is the folder of public articles.
set -eux
S=$1/summaries R=$1/roundups
export NLTK_DATA="$1/nltk_data"
MIX="$S/cnndm-validation.parquet --only official_mix=true"
ORDINARY="$R/topical.parquet $S/cnndm-train.parquet $S/cnndm-validation.parquet $S/xsum.parquet $S/orangesum-fr.parquet"
PAPER="--conf conf/paper.toml --set embedder.path=$1/googlenews-44k.bin.gz --min-sentences 4"

python -m benchmarks.summary_quality "$1"
for set in xsum orangesum-fr; do
    for sentences in 1 3; do
        storytree evaluate summaries "$S/$set.parquet" --set summary.sentences=$sentences
    done
done
storytree evaluate summaries $MIX $PAPER --methods upper,salient-stl,k-center,k-center-stl,random
storytree evaluate summaries $MIX $PAPER --methods salient-stl --baseline salient-stl --set embedder.name_weight=0.5

storytree evaluate roundups "$R/natural.parquet" $ORDINARY --retrain-detector
storytree evaluate boundaries "$R/choi.parquet" --only subset=3-11
storytree evaluate boundaries "$R/wiki50.parquet"
storytree evaluate coherence "$R/wild.parquet" "$S/orangesum-fr.parquet"
