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
    "paper": ["gensim>=4.4", "nltk>=3.9"],
    "vectors": ["gensim>=4.4"],
    "torch": ["torch>=2.6"],
    "transformers": ["sentence-transformers>=5"],
}
EXTRAS["all"] = sorted({package for packages in EXTRAS.values() for package in packages})
EXTRAS["dev"] = [
    *EXTRAS["all"],
    *("build", "deltalake", "hypothesis", "mypy", "pytest", "ripser", "ruff", "scipy", "sumy"),
]

setup(install_requires=BASE, extras_require=EXTRAS)
