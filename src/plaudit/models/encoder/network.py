"""A frozen encoder with low-rank adapters (Hu et al. 2021) on its upper layers, and a head."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from plaudit.errors import PlauditError

ADAPTER_SCALE = 2.0
FINGERPRINT = "fingerprint"


class Adapted(nn.Module):
    """A frozen linear layer plus a small trained correction."""

    def __init__(self, frozen: nn.Linear, rank: int, random: torch.Generator) -> None:
        super().__init__()
        self.frozen = frozen
        bound = frozen.in_features**-0.5
        down = torch.empty(frozen.in_features, rank).uniform_(-bound, bound, generator=random)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        narrow = rows @ self.down.to(rows.dtype)
        outputs = self.frozen(rows).addmm_(narrow, self.up.to(rows.dtype), alpha=ADAPTER_SCALE)
        return outputs.unflatten(0, inputs.shape[:-1])

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += ADAPTER_SCALE * (self.down @ self.up).T.detach()
        return self.frozen


def layers_of(encoder: Any) -> nn.ModuleList:
    for module in encoder.modules():
        if isinstance(module, nn.ModuleList) and len(module) == encoder.config.num_hidden_layers:
            return module
    raise PlauditError(
        f"A {encoder.config.model_type} model has no stack of layers to tune. "
        "Choose an encoder of BERT's family."
    )


class Network(nn.Module):
    def __init__(
        self, encoder: Any, *, outputs: int, rank: int, tuned_layers: int, seed: int = 0
    ) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False)
        # Many encoders have one shape, and another's adapters would give nonsense in silence.
        sampled = next(p for p in layers_of(encoder)[-1].parameters() if p.ndim == 2)
        self.fingerprint = sampled.diagonal()[:64].cpu().half().numpy().copy()
        random = torch.Generator().manual_seed(seed)
        # The backward pass stops at the lowest adapter, so the layers below cost half as much.
        for layer in layers_of(encoder)[-tuned_layers:]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, Adapted(module, rank, random))
        self.head = nn.Linear(encoder.config.hidden_size, outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        # No dropout: little is seen twice, and on a CPU it is slow.
        self.to(encoder.device).eval()

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        ids, mask = ids.to(self.encoder.device), mask.to(self.encoder.device)
        states = self.encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        mean = (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(1)
        return self.head(functional.layer_norm(mean, mean.shape[1:]))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def arrays(self) -> dict[str, NDArray[np.float16]]:
        trained = {n: p.detach().cpu().half().numpy() for n, p in self.trained().items()}
        return trained | {FINGERPRINT: self.fingerprint}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        shapes = {name: array.shape for name, array in self.arrays().items()}
        fits = shapes == {name: array.shape for name, array in arrays.items()}
        # The tolerance lets through a copy of the encoder in another precision.
        if not fits or not np.allclose(arrays[FINGERPRINT], self.fingerprint, 0.02, 1e-4):
            raise PlauditError(
                f"The encoder in {self.encoder.name_or_path} is not the one that this model was "
                "tuned on. Give a copy of that encoder."
            )
        for name, value in self.trained().items():
            value.data.copy_(torch.tensor(arrays[name]))

    def merge(self) -> None:
        """Fold the adapters into the encoder, after which they cost nothing."""
        for name, module in list(self.named_modules()):
            if isinstance(module, Adapted):
                self.set_submodule(name, module.merged())
