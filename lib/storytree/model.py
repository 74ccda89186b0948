"""A trained model is a folder: model.json, and weights as safetensors and ONNX. Never a pickle."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from storytree.errors import StorytreeError
from storytree.files import digest_of, locate
from storytree.settings import EmbedderSettings

if TYPE_CHECKING:
    from storytree.network import Network

FORMAT = 1
SHIPPED = Path(__file__).parent / "models"
CARD, WEIGHTS = "model.json", "weights.safetensors"


class Model:
    def __init__(self, folder: Path, task: str) -> None:
        self.folder = folder
        try:
            self.card: dict[str, Any] = json.loads((folder / CARD).read_text("utf-8"))
            version, found = self.card["format"], self.card["task"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StorytreeError(
                f"{folder} is not a storytree model ({error}). "
                "Name a folder that `storytree train` wrote."
            ) from error
        if version > FORMAT:
            raise StorytreeError(
                f"{folder} has model format {version}; this storytree reads {FORMAT}. Upgrade it."
            )
        if found != task:
            raise StorytreeError(
                f"{folder} is a model for {found}, not {task}. See `storytree train {task} --help`."
            )

    @classmethod
    def named(cls, path: str | None, task: str) -> "Model":
        """The model at a path from the settings, or the shipped one."""
        return cls(locate(path) if path else SHIPPED / task, task)

    @property
    def method(self) -> str:
        return str(self.card["method"])

    @property
    def embedder(self) -> EmbedderSettings:
        """The embedder that the model learnt from."""
        return EmbedderSettings(**self.card.get("embedder", {}))

    @property
    def digest(self) -> str:
        return digest_of(self.folder / WEIGHTS)[:16]

    @cached_property
    def weights(self) -> dict[str, Any]:
        try:
            return load_file(self.folder / WEIGHTS)
        except (OSError, SafetensorError) as error:
            raise self._damaged(error) from error

    def network(self, name: str = "network") -> "Network":
        from storytree.network import Network

        try:
            return Network(self.folder / f"{name}.onnx")
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> StorytreeError:
        return StorytreeError(
            f"The model {self.folder} is damaged ({error}). Copy or train it again."
        )


def save_model(folder: Path, task: str, method: str, weights: dict[str, Any], **card: Any) -> Model:
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: array.copy(order="C") for name, array in weights.items()}, folder / WEIGHTS)
    card = {"format": FORMAT, "task": task, "method": method, **card}
    (folder / CARD).write_text(json.dumps(card, indent=1, ensure_ascii=False) + "\n", "utf-8")
    (folder / WEIGHTS).chmod((folder / CARD).stat().st_mode)  # safetensors ignores the umask.
    return Model(folder, task)
