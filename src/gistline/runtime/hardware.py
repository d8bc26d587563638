"""What the model runs on."""

import os
from typing import Literal

from gistline.errors import ModelError, UsageError

Device = Literal["cpu", "cuda"]
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def threads() -> int:
    """Every core that the process may use. ONNX Runtime's own count ignores a container's limit."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(asked)
    from loky import cpu_count

    return int(cpu_count())


def require_device(device: Device) -> None:
    """ONNX Runtime would fall back on the CPU, with only a warning."""
    if device not in PROVIDERS:
        raise UsageError(f"Unknown device {device!r}. Choose from {', '.join(PROVIDERS)}.")
    if device != "cpu":
        import onnxruntime

        if PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise ModelError(
                "This ONNX Runtime cannot use a GPU. Run: pip uninstall onnxruntime && pip install onnxruntime-gpu"
            )
