"""Every setting, typed and strict. docs/settings.md describes them."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from storytree.errors import StorytreeError

Method = Literal["coverage", "salient-stl", "k-center", "k-center-stl", "lead", "random"]
LENGTH_KEYS = ("sentences", "words", "ratio")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class TextSettings(Section):
    language: str | None = Field(default=None, pattern="^[a-z]{2}$")
    max_chars: int = Field(default=5_000_000, ge=1, le=100_000_000)


class SentenceSettings(Section):
    splitter: Literal["rules", "punkt"] = "rules"
    abbreviations: tuple[str, ...] = Field(default=(), strict=False)

    @model_validator(mode="after")
    def _abbreviations_need_rules(self) -> Self:
        if self.abbreviations and self.splitter != "rules":
            raise ValueError("abbreviations work only with splitter=rules; remove one of the two")
        return self


class EmbedderSettings(Section):
    kind: Literal["static", "gensim", "sentence-transformers"] = "static"
    path: str | None = None
    words: Literal["builtin", "nltk"] = "builtin"
    name_weight: float = Field(default=1.0, ge=0, le=1)

    @model_validator(mode="after")
    def _options_fit_the_kind(self) -> Self:
        if self.kind == "static" and self.path:
            raise ValueError("a path needs embedder.kind=gensim or sentence-transformers")
        if self.kind != "static" and not self.path:
            raise ValueError(f"kind {self.kind} needs embedder.path to name the vectors or model")
        if self.words == "nltk" and self.kind != "gensim":
            raise ValueError("words=nltk needs embedder.kind=gensim")
        if self.kind == "sentence-transformers" and self.name_weight != 1:
            raise ValueError("name_weight needs word vectors: embedder.kind=static or gensim")
        return self


class BoundarySettings(Section):
    model: str | None = None
    device: Literal["cpu", "gpu"] = "cpu"


class RoundupSettings(Section):
    model: str | None = None
    threshold: float = Field(default=0.5, gt=0, le=1)
    split: bool = True


class TreeSettings(Section):
    adaptive: bool = True
    min_words: int = Field(default=3, ge=1)
    short_sigmas: float = Field(default=1.5, ge=0)
    duplicate_distance: float = Field(default=0.15, ge=0, le=2)


class SummarySettings(Section):
    method: Method = "coverage"
    model: str | None = None
    sentences: int | None = Field(default=None, ge=1, le=10**9)
    words: int | None = Field(default=None, ge=1, le=10**9)
    ratio: float | None = Field(default=None, gt=0, le=1)
    seed: int = Field(default=0, ge=0, lt=2**63)
    skip_clutter: bool = True

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        given = [key for key in LENGTH_KEYS if getattr(self, key) is not None]
        if len(given) > 1:
            raise ValueError(f"{' and '.join(given)} each set the length; keep one of them")
        if self.model and self.method != "coverage":
            raise ValueError(f"a model is for method=coverage, not {self.method}; remove one")
        return self


class Settings(Section):
    text: TextSettings = TextSettings()
    sentences: SentenceSettings = SentenceSettings()
    embedder: EmbedderSettings = EmbedderSettings()
    boundaries: BoundarySettings = BoundarySettings()
    roundups: RoundupSettings = RoundupSettings()
    trees: TreeSettings = TreeSettings()
    summary: SummarySettings = SummarySettings()

    @property
    def is_self_contained(self) -> bool:
        """Whether they need no file and no package beyond the base install."""
        models = self.boundaries.model or self.roundups.model or self.summary.model
        kinds = self.sentences.splitter, self.embedder.kind, self.boundaries.device
        return not models and kinds == ("rules", "static", "cpu")

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with dotted keys replaced. A new length replaces the old one, of any kind."""
        return _validate(self.model_dump(), changes) if changes else self


_DEFAULTS = Settings()
SettingsLike = Settings | Mapping[str, Any] | str | Path | None


def as_settings(given: SettingsLike) -> Settings:
    """Settings from a TOML file's path, or from a mapping with nested or dotted keys."""
    if isinstance(given, Settings):
        return given
    if isinstance(given, str | Path):
        return load_settings(given)
    return _validate({}, given) if given else _DEFAULTS


def load_settings(path: str | Path | None, assignments: Iterable[str] = ()) -> Settings:
    """Settings from a TOML file and `KEY=VALUE` strings, which take precedence."""
    try:
        values = tomllib.loads(Path(path).read_text("utf-8-sig")) if path else {}
    except (OSError, ValueError) as error:
        raise StorytreeError(f"Cannot read the settings file {path}: {error}") from error
    return _validate(values, dict(map(_parse_assignment, assignments)))


def _parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise StorytreeError(f"--set {assignment}: write KEY=VALUE, such as summary.sentences=3")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value


def _validate(values: dict[str, Any], changes: Mapping[str, Any]) -> Settings:
    lengths = {f"summary.{key}": None for key in LENGTH_KEYS}
    if lengths.keys() & changes.keys():
        changes = {key: None for key in lengths if key not in changes} | dict(changes)
    for key, value in changes.items():
        section, dot, name = key.partition(".")
        if isinstance(value, Mapping):
            values[key] = {**values.get(key, {}), **value}
        elif dot and isinstance(values.setdefault(section, {}), dict):
            values[section][name] = value
        else:
            values[key] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise StorytreeError(" ".join(map(_explain, error.errors()))) from None


def _explain(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        known = {name: type(section).model_fields for name, section in Settings()}
        choices = known.get(problem["loc"][0], known)
        return f"Unknown setting {key}: choose from {', '.join(choices)}."
    if problem["type"] == "value_error":
        return f"Settings under {key}: {problem['ctx']['error']}."
    return f"Setting {key} = {problem['input']!r}: {problem['msg']}."
