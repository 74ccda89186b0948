"""Dependencies. The base install needs no download and no torch; extras bring the rest."""

from setuptools import setup

BASE = [
    # Later releases of these two need jars that do not resolve together.
    "pyspark>=4.2,<4.3",
    "delta-spark==4.4.1",
    "numba>=0.61",
    "numpy>=2",
    "onnxruntime>=1.20",
    "pandas>=2.2,<3",
    "pyarrow>=18",
    "pycld2>=0.42",
    "pycountry>=24",
    "pydantic>=2.7,<3",
    "PyStemmer>=3",
    "rich>=13",
    "safetensors>=0.4",
    "stopwordsiso>=0.7",
    "tokenizers>=0.21,<0.24",  # 1.0 has another API, and transformers refuses it.
    "trafilatura>=2",
    "wordllama==0.4.0.post1",  # The shipped models learnt from this release's vectors.
]
EXTRAS = {
    "connect": ["pyspark[connect]>=4.2,<4.3"],
    "evaluate": ["nltk>=3.9", "scipy>=1.13"],
    "paper": ["gensim>=4.4", "nltk>=3.9", "pillow>=10", "scikit-learn>=1.5", "wordfreq>=3.1"],
    "pictures": ["matplotlib>=3.8", "resvg-py>=0.5", "ripser>=0.6"],
    "torch": ["torch>=2.9"],
    "train": ["onnx>=1.17", "onnxscript>=0.5", "scikit-learn>=1.5", "torch>=2.9"],
    "transformers": ["sentence-transformers>=5"],
    "vectors": ["gensim>=4.4"],
}
EXTRAS["all"] = sorted({package for packages in EXTRAS.values() for package in packages})
EXTRAS["dev"] = [
    *EXTRAS["all"],
    *("build", "mypy", "ruff"),
    *("hypothesis", "ipykernel", "nbclient", "playwright", "psutil", "pytest"),
    *(
        "deltalake",
        "duckdb==1.5.5",
        "duckdb-extension-delta==1.5.5",
        "polars",
        "rouge-score",
        "sumy",
    ),
]

setup(install_requires=BASE, extras_require=EXTRAS)
