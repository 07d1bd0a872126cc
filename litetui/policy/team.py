"""The processes that `torchrun` started, or else this one alone. Messages are JSON, not pickle."""

import json
from typing import Any

import torch
import torch.distributed as distributed
from accelerate import PartialState  # type: ignore[import-untyped]
from torch import Tensor

from litetui.policy.device import best_device


class Team:
    """Every process must make the same calls, in the same order. The leader has rank 0."""

    def __init__(self) -> None:
        # This joins the others, and picks this process's GPU.
        self._state = PartialState(cpu=not torch.cuda.is_available())
        self.rank: int = self._state.process_index
        self.size: int = self._state.num_processes
        self.device = best_device()

    def heard(self, message: Any, speaker: int = 0) -> Any:
        """What the speaker passed. What the others pass is ignored."""
        if self.size == 1:
            return message
        content = bytearray(json.dumps(message).encode())
        length = torch.tensor(len(content), device=self.device)
        distributed.broadcast(length, speaker)
        room = content if self.rank == speaker else bytearray(int(length))
        sent = torch.frombuffer(room, dtype=torch.uint8).to(self.device)
        distributed.broadcast(sent, speaker)
        return json.loads(sent.cpu().numpy().tobytes())

    def gathered(self, message: Any) -> list[Any]:
        return [self.heard(message, speaker) for speaker in range(self.size)]

    def add_up(self, tensor: Tensor) -> None:
        if self.size > 1:
            distributed.all_reduce(tensor)

    def copy_from_leader(self, tensor: Tensor) -> None:
        if self.size > 1:
            distributed.broadcast(tensor, 0)

    def leave(self) -> None:
        self._state.destroy_process_group()
