"""Where networks run, and in which number format."""

import os

import torch

from plaudit.errors import PlauditError

PRECISION_VARIABLE = "PLAUDIT_PRECISION"
PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def best_precision(device: torch.device) -> torch.dtype:
    """bfloat16 only where the hardware has it: emulated, it is far slower than float32."""
    if chosen := os.environ.get(PRECISION_VARIABLE):
        if chosen not in PRECISIONS:
            raise PlauditError(
                f"Set {PRECISION_VARIABLE} to {' or '.join(PRECISIONS)}, or unset it."
            )
        return PRECISIONS[chosen]
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
        native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32
