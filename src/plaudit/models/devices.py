"""Where networks run, in which number format, and the bar that shows how far they are."""

import os

import torch
from tqdm import tqdm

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


def progress(total: int, description: str) -> tqdm:
    """A bar on standard error, if that is a terminal and the work takes a while."""
    return tqdm(total=total, desc=description, unit="", delay=3, leave=False, disable=None)
