"""Writes source packages for Go, Rust and C, which need only a C++20 compiler and zlib."""

import argparse
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

import sources
import third_party
from sources import HERE, ROOT, VERSION, Files, Unit


@dataclass(frozen=True)
class Bundle:
    """What every package holds."""

    units: list[Unit]
    headers: Files
    licences: Files


def gather() -> Bundle:
    units, own = sources.units(), sources.headers()
    others, licences = third_party.used_by([*own.values(), *(unit.code for unit in units)])
    return Bundle(units, own | others, licences | {"LICENSE": (ROOT / "LICENSE").read_bytes()})


def filled(template: str, **values: object) -> bytes:
    text = (HERE / "templates" / template).read_text(encoding="utf-8")
    return Template(text).substitute(values, version=VERSION).encode()


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def files_of(folder: Path, pattern: str, manifest: str) -> Iterator[tuple[str, bytes]]:
    """The matching files, but not those of a project within, which has a manifest of its own."""
    for path in sorted(folder.glob(pattern)):
        name = path.relative_to(folder)
        if path.is_file() and not any((folder / parent / manifest).exists() for parent in name.parents[:-1]):
            yield name.as_posix(), path.read_bytes()


def native_files(bundle: Bundle) -> Files:
    return under("include", bundle.headers) | {f"src/{unit.file_name}": unit.code for unit in bundle.units}


def c_package(bundle: Bundle) -> Files:
    objects = {f"brine_{unit.name}.o": unit for unit in bundle.units}
    rules = "".join(
        f"{name}: src/{unit.file_name}\n\t$(CXX) $(BRINE_FLAGS) -O{unit.optimisation} $(CXXFLAGS) -c $? -o $@\n"
        for name, unit in objects.items()
    )
    makefile = filled("Makefile.in", objects=" ".join(objects), rules=rules)
    return native_files(bundle) | bundle.licences | {"Makefile": makefile, "README.md": filled("c.md")}


def go_package(bundle: Bundle, module: str) -> Files:
    files = bundle.licences | under("internal/headers/include", bundle.headers)
    own_path = re.compile(rb'^(module |(?:import |\t)(?:[\w.]+ )?")brine(?=$|(?:/[\w/]+)?"$)', re.M)
    for name, content in files_of(ROOT / "bindings_c/go", "**/*", "go.mod"):
        if not name.endswith("_test.go") and "testdata/" not in name:
            code = content.replace(b"// #cgo pkg-config: brine\n", b"")
            files[name] = own_path.sub(rb"\g<1>" + module.encode(), code)
    imports = []
    for unit in bundle.units:
        folder = f"internal/native/{unit.name}"
        files[f"{folder}/{unit.file_name}"] = unit.code
        files[f"{folder}/cgo.go"] = filled("unit.go.in", name=unit.name, optimisation=unit.optimisation, module=module)
        imports.append(f'\t_ "{module}/{folder}"')
    return files | {
        "README.md": filled("go.md", module=module),
        "brine.h": bundle.headers["brine.h"],
        "internal/headers/headers.go": filled("headers.go.in"),
        "native.go": filled("native.go.in", imports="\n".join(sorted(imports))),
    }


def rust_package(bundle: Bundle) -> Files:
    crate = ROOT / "bindings_c/rust"
    files = bundle.licences | under("native", native_files(bundle))
    for folder in ("build", "src", "examples"):
        files.update(files_of(crate, f"{folder}/**/*", "Cargo.toml"))
    for name in ("units.txt", "prelude.hpp"):
        files[f"native/{name}"] = (HERE / name).read_bytes()

    # Tests and benchmarks need the checkout's fixtures.
    manifest = (crate / "Cargo.toml").read_text(encoding="utf-8")
    manifest = re.sub(r"^\[\[(test|bench)\]\]\n(.+\n)+\n?", "", manifest, flags=re.M)
    licences = " AND ".join(sorted({"MIT", *(library.licence for library in third_party.LIBRARIES)}))
    manifest = manifest.replace('license = "MIT"', f'license = "{licences}"')
    return files | {"Cargo.toml": manifest.encode(), "README.md": filled("rust.md")}


def is_replaceable(folder: Path) -> bool:
    """Whether the folder is missing, empty, or a package from an earlier run."""
    return not folder.exists() or (folder.is_dir() and (not any(folder.iterdir()) or is_package(folder)))


def is_package(folder: Path) -> bool:
    return (folder / "LICENSE-boost").is_file() and any(folder.rglob("brine/private"))


def write(folder: Path, files: Files) -> None:
    # Whoever hosts a package may have made it a repository.
    for old in folder.glob("[!.]*"):
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    print(f"{folder}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.1f} MB")


def module_path(text: str) -> str:
    if not re.fullmatch(r"\w[\w.~-]*(/[\w~-][\w.~-]*)*", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is not the path of a Go module, such as example.com/team/brine")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="gets the folders go, rust and c")
    parser.add_argument("--module", metavar="PATH", type=module_path, default="brine", help="the Go import path")
    arguments = parser.parse_args()

    bundle = gather()
    packages = {"c": c_package(bundle), "go": go_package(bundle, arguments.module), "rust": rust_package(bundle)}
    for name in packages:
        if not is_replaceable(arguments.folder / name):
            raise SystemExit(f"{arguments.folder / name} exists and is not a package of brine, so nothing was written")
    for name, files in packages.items():
        write(arguments.folder / name, files)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        raise SystemExit(str(error)) from None
