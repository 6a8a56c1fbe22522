"""The peers in Python, with the garbage collector off. contenders.py describes the arguments and the output."""

import gc
import math
import os
import pickle
import sys
import time
from pathlib import Path

import digests

# The arguments of torch.load. Those that trust the file are faster than the default.
TORCH_MODES = {
    "torch.load": {},
    "torch.load mmap": {"mmap": True},
    "torch.load mmap unsafe": {"mmap": True, "weights_only": False},
    "torch.load meta unsafe": {"map_location": "meta", "weights_only": False},
}


class Event:
    """The class that the pickle of objects names."""


class Job:
    def __init__(self, reader: str, file: str, runs: str, seconds: str, check: str):
        self.reader, self.file = reader, Path(file)
        self.runs, self.seconds, self.check = int(runs), float(seconds), check == "check"
        self.kept = None

    def time(self, work):
        """Times `work`, and returns what its last run made."""
        spent = 0.0
        for _ in range(self.runs):
            made = None  # freed before the clock starts
            start = time.perf_counter()
            made = work()
            took = time.perf_counter() - start
            print("seconds", took)
            spent += took
            if spent >= self.seconds:
                break
        print(*(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM")))
        self.kept = made
        return made

    def load(self, count: str) -> None:
        data, loads, repeats = self.file.read_bytes(), pickle.loads, range(int(count) - 1)

        def work():
            for _ in repeats:
                loads(data)
            return loads(data)

        root = self.time(work)
        if self.check:
            print("digest", digests.of_graph(root))

    def dump(self, protocol: str, output: str) -> None:
        root = pickle.loads(self.file.read_bytes())
        Path(output).write_bytes(self.time(lambda: pickle.dumps(root, int(protocol))))

    def list(self) -> None:
        import torch

        def work():
            tensors = torch.load(self.file, **TORCH_MODES[self.reader])
            return tensors, digests.of_listing(tensors)

        print("digest", self.time(work)[1])

    def open_and_read(self) -> None:
        import torch

        torch.set_num_threads(1)
        buffers = [torch.ones_like(tensor) for tensor in torch.load(self.file, mmap=True).values()]

        def work():
            tensors = torch.load(self.file, **TORCH_MODES[self.reader])
            for buffer, tensor in zip(buffers, tensors.values(), strict=True):
                buffer.copy_(tensor)
            return tensors

        self.time(work)
        print("digest", digests.of_elements(buffers))

    def read(self, dtype: str, threads: str) -> None:
        import torch

        torch.set_num_threads(int(threads))
        tensor = torch.load(self.file, mmap=True)["tensor"]
        buffer = torch.ones(tensor.shape, dtype=getattr(torch, dtype))
        self.time(lambda: buffer.copy_(tensor))
        print("digest", digests.of_elements([buffer]))

    def json(self, output: str) -> None:
        import orjson

        def work() -> object:
            root = pickle.loads(self.file.read_bytes())
            Path(output).write_bytes(orjson.dumps(root))
            return root

        self.time(work)

    def table(self, output: str) -> None:
        import pandas
        import pyarrow.csv
        import pyarrow.ipc

        pyarrow.Table.from_pandas(pandas.DataFrame({"a": [1]}))  # the first call imports more

        def work() -> object:
            frame = pandas.read_pickle(self.file, compression=None)
            table = pyarrow.Table.from_pandas(frame)
            if output.endswith(".csv"):
                pyarrow.csv.write_csv(table, output)
            else:
                with pyarrow.ipc.new_file(output, table.schema) as file:
                    file.write_table(table)
            return frame, table

        self.time(work)

    def save(self, output: str) -> None:
        import torch

        def work() -> object:
            tensors = {name: torch.from_numpy(array) for name, array in pickle.loads(self.file.read_bytes()).items()}
            torch.save(tensors, output)
            return tensors

        self.time(work)

    def stats(self) -> None:
        import torch

        def figures(tensor: torch.Tensor) -> dict[str, float]:
            values, nan, inf = tensor.float(), 0, 0  # in bfloat16, a mean would have two digits
            extremes = values.aminmax()
            if not all(map(math.isfinite, extremes)):
                nan, inf, values = values.isnan().sum(), values.isinf().sum(), values[values.isfinite()]
                extremes = values.aminmax()
            std, mean = torch.std_mean(values, correction=0)
            zeros = values.numel() - values.count_nonzero()
            return dict(zip(digests.FIGURES, (*extremes, mean, std, nan, inf, zeros), strict=True))

        found = self.time(lambda: digests.of_figures(map(figures, torch.load(self.file, mmap=True).values())))
        print("digest", str(found).replace(" ", ""))


if __name__ == "__main__":
    gc.disable()
    _, reader, task, file, runs, seconds, check, *options = sys.argv
    job = Job(reader, file, runs, seconds, check)
    try:
        getattr(job, task.replace("-", "_"))(*options)
    except RuntimeError as error:
        sys.exit(str(error))
    sys.stdout.flush()
    os._exit(0)  # freeing what the job kept can take as long as making it
