"""Which GPU this process may use. Spark's side of it is in `spark.udf`."""

from collections.abc import Sequence

from storytree.errors import StorytreeError, require

_assigned: list[str] | None = None


def assign(addresses: Sequence[str] | None) -> None:
    """Record the GPUs that a cluster gave to the current task. None means there is no cluster."""
    global _assigned
    _assigned = None if addresses is None else list(addresses)


def assigned_device() -> str | None:
    """The torch name of the task's GPU, if it has one."""
    return _checked(_assigned[0]) if _assigned else None


def required_device() -> str:
    """The task's GPU or, outside a cluster, the machine's first. Never the CPU."""
    if _assigned == []:
        raise StorytreeError(
            "boundaries.device=gpu, but Spark gave this task no GPU. Set "
            "spark.task.resource.gpu.amount as in conf/gpu-cluster.properties, or use device=cpu."
        )
    return assigned_device() or _checked("0")


def _checked(address: str) -> str:
    count = require("torch", "torch").cuda.device_count()
    if not address.isdigit() or int(address) >= count:
        raise StorytreeError(
            f"GPU {address} was asked for, but torch sees {count} CUDA devices on this machine. "
            "Check the driver and the discovery script, or run without a GPU."
        )
    return f"cuda:{address}"
