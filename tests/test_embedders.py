import nltk
import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from nltk.tokenize.punkt import PunktParameters, save_punkt_params

import storytree
from storytree.settings import load_settings
from storytree.versions import settings_hash
from support import ROOT, TOPICAL

TEXT = TOPICAL[0]["text"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    """One set of vectors, saved in every format."""
    folder = tmp_path_factory.mktemp("vectors")
    model = FastText(
        [TEXT.replace(".", " ").split()], vector_size=40, min_count=1, bucket=500, workers=1
    )
    save_facebook_model(model, str(folder / "fasttext.bin"))
    model.wv.save_word2vec_format(folder / "word2vec.bin.gz", binary=True)
    model.wv.save_word2vec_format(folder / "fasttext.vec")
    model.wv.save_word2vec_format(folder / "glove.txt", write_header=False)
    return folder


def distances(settings):
    trees = storytree.analyze([TEXT], settings=settings)["trees"][0].as_py()
    return [merge["distance"] for merge in trees[0]["merges"]]


def gensim(path):
    return storytree.Settings().changed({"embedder.kind": "gensim", "embedder.path": str(path)})


def test_every_vector_format_gives_the_same_tree(vectors):
    first, *others = (distances(gensim(path)) for path in vectors.iterdir())
    assert len(others) == 3
    assert all(other == pytest.approx(first, abs=1e-5) for other in others)
    assert first != distances(None)


def test_other_vectors_change_the_trees_but_not_the_trained_models(vectors):
    ours, theirs = (
        storytree.analyze([TEXT], settings=own).select(["summary", "roundup_score"])
        for own in (None, gensim(vectors / "glove.txt"))
    )
    assert ours == theirs


def test_vectors_count_by_content_and_not_by_place(vectors, tmp_path):
    copy = tmp_path / "copy.txt"
    copy.write_bytes((vectors / "glove.txt").read_bytes())
    hashes = [
        settings_hash(gensim(path))
        for path in (vectors / "glove.txt", copy, vectors / "fasttext.vec")
    ]
    assert hashes[0] == hashes[1] != hashes[2]


def test_lighter_names_part_sentences_that_share_only_names():
    text = "Then Okonkwo Brandt bought fresh bread. Later Okonkwo Brandt repaired old engines."
    full, light = (
        storytree.analyze([text], settings={"embedder.name_weight": w})["coherence"][0].as_py()
        for w in (1.0, 0.2)
    )
    assert light < full - 0.2


def test_the_papers_recipe_runs(vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "tokenizers/punkt_tab").mkdir(parents=True)
    save_punkt_params(PunktParameters(), str(tmp_path / "tokenizers/punkt_tab/english"))
    (tmp_path / "corpora/stopwords").mkdir(parents=True)
    (tmp_path / "corpora/stopwords/english").write_text("the\na\nof\n")
    settings = load_settings(ROOT / "conf/paper.toml", [f"embedder.path={vectors / 'glove.txt'}"])
    (row,) = storytree.analyze([TEXT], settings=settings).to_pylist()
    assert len(row["summary_sentences"]) == min(len(row["trees"][0]["salient_pairs"]), 5)
    assert {row["sentences"][s]["role"] for s in row["summary_sentences"]} == {"salient"}


def test_a_sentence_transformer_gives_the_trees_their_vectors(tmp_path):
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "rain", "fell", "hard", "boats", "left", "early"]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(tmp_path)
    BertModel(
        BertConfig(vocab_size=10, hidden_size=8, num_hidden_layers=1, num_attention_heads=1)
    ).save_pretrained(tmp_path)
    sentences = ["Rain fell hard.", "Boats left early."]
    settings = {
        "embedder.kind": "sentence-transformers",
        "embedder.path": str(tmp_path),
        "trees.duplicate_distance": 0.0,
    }
    (tree,) = storytree.analyze([" ".join(sentences)], settings=settings)["trees"][0].as_py()
    one, two = SentenceTransformer(str(tmp_path)).encode(sentences, normalize_embeddings=True)
    assert tree["merges"][0]["distance"] == pytest.approx(1 - np.dot(one, two), abs=1e-5)
