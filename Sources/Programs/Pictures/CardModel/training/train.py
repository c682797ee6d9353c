"""Trains the line reader on drawn text, and writes it as ONNX. Usage: train.py OUT.onnx [STEPS]"""

import sys
import time

import cv2
import numpy
import torch
from network import LineReader
from strips import HEIGHT, WIDTH, Strips
from texts import ALPHABET

BATCH = 32
STEPS = 20_000


def loss_on(reader: LineReader, strips: Strips) -> torch.Tensor:
    pictures, texts = zip(*(strips.take() for _ in range(BATCH)))
    batch = torch.from_numpy(numpy.stack(pictures)[:, None]).contiguous(memory_format=torch.channels_last)
    with torch.autocast("cpu", torch.bfloat16):
        scores = reader(batch)
    # By column from the right, then by strip, then by symbol.
    columns = scores[:, :, 0].float().permute(2, 0, 1).flip(0).log_softmax(2)
    symbols = torch.tensor([ALPHABET.index(symbol) for text in texts for symbol in text])
    lengths = [len(text) for text in texts]
    total = torch.nn.functional.ctc_loss(
        columns, symbols, (len(columns),) * BATCH, tuple(lengths), reduction="sum", zero_infinity=True
    )
    return total / BATCH


def export(reader: LineReader, path: str) -> None:
    example = (torch.zeros(1, 1, HEIGHT, WIDTH),)
    torch.onnx.export(reader, example, path, opset_version=11, dynamo=False)


def train(path: str, steps: int) -> None:
    torch.manual_seed(1)
    reader = LineReader().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.06)
    strips = Strips(seed=1)
    losses: list[float] = []
    for step in range(1, steps + 1):
        loss = loss_on(reader, strips)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 20)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0 or step == steps:
            print(
                f"step {step}: loss {numpy.mean(losses[-500:]):.3f}, {time.process_time():.0f} s", flush=True
            )
            export(reader, path)


if __name__ == "__main__":
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    train(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else STEPS)
