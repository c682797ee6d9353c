#!/usr/bin/python3
"""Prints a bundle's CycloneDX bill of materials: sbom.py DAEMON WORKER PACKAGES_INDEX."""
import datetime
import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import quote

# What the toolchain links into the program, where no scanner of Debian packages sees it: each repository of
# github.com/swiftlang, with a part of a symbol's name that shows it is there.
STATIC = {
    "swift": ("swift_allocObject", "The Swift runtime and standard library"),
    "swift-corelibs-libdispatch": ("dispatch_async", "Dispatch and the blocks runtime"),
    "swift-foundation": ("FoundationEssentials", "FoundationEssentials, with its copy of swift-collections"),
    "swift-experimental-string-processing": ("_StringProcessing", "String algorithms and their regex engine"),
}

Package = dict[str, str]
Component = dict[str, Any]

FACE_MODELS: Component = {
    "type": "machine-learning-model", "bom-ref": "dlib-models", "name": "dlib-models",
    "description": "The 5-point landmarks and the face network", "purl": "pkg:github/davisking/dlib-models",
    "licenses": [{"license": {"name": "Public domain"}}],
}


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_index(path: Path) -> dict[str, Package]:
    stanzas = (dict(re.findall(r"^(\S+): (.*)$", text, re.M)) for text in path.read_text().split("\n\n"))
    return {stanza["Package"]: stanza for stanza in stanzas if stanza}


def needs(package: Package, index: dict[str, Package]) -> list[str]:
    """The packages of the index that satisfy its dependencies, directly or as providers."""
    def names(*fields: str | None) -> set[str]:
        return set(re.findall(r"(?:^|[,|])\s*([\w.+-]+)", ",".join(filter(None, fields))))
    wanted = names(package.get("Pre-Depends"), package.get("Depends"))
    return sorted(name for name, other in index.items() if wanted & names(name, other.get("Provides")))


def debian_component(package: Package) -> Component:
    name, version = package["Package"], package["Version"]
    is_ours = name.startswith("vitakyc")
    component: Component = {
        "type": "application" if is_ours else "library", "bom-ref": name, "name": name,
        "version": version, "description": package["Description"],
        "hashes": [{"alg": "SHA-256", "content": package["SHA256"]}],
    }
    if not is_ours:
        component["purl"] = f"pkg:deb/debian/{quote(name)}@{quote(version)}?arch={package['Architecture']}"
    return component


def swift_components(binary: str) -> list[Component]:
    symbols = output("nm", "--defined-only", binary)
    version = re.findall(r"Swift version ([\d.]+)", output("swift", "--version"))[0]
    found = [
        {
            "type": "library", "bom-ref": name, "name": name, "version": version, "description": description,
            "purl": f"pkg:github/swiftlang/{name}@swift-{version}-RELEASE",
            "licenses": [{"expression": "Apache-2.0 WITH Swift-exception"}],
            "properties": [{"name": "vitakyc:linkage", "value": "static"}],
        } for name, (symbol, description) in STATIC.items() if symbol in symbols
    ]
    if "swift" not in [component["name"] for component in found]:
        sys.exit(f"{binary} is stripped, or was built without --static-swift-stdlib")
    return found


def compiled_in(name: str, package: str, licence: str, description: str) -> Component:
    """A library whose code comes from a Debian package that is needed only to build."""
    version = output("dpkg-query", "--show", "--showformat=${Version}", package)
    return {
        "type": "library", "bom-ref": name, "name": name, "version": version, "description": description,
        "purl": f"pkg:deb/debian/{package}@{quote(version)}", "licenses": [{"expression": licence}],
        "properties": [{"name": "vitakyc:linkage", "value": "static"}],
    }


def json_parser() -> Component:
    # The package's name holds Boost's version, which differs between Debian's.
    package = output("dpkg-query", "--search", "/usr/include/boost/json/src.hpp").split(":")[0]
    return compiled_in("boost-json", package, "BSL-1.0", "The JSON parser")


def inside_daemon(binary: str, index: dict[str, Package]) -> list[Component]:
    found = swift_components(binary)
    found.append(compiled_in("qrcode-generator", "node-qrcode-generator", "MIT", "The journey's QR codes"))
    found.append(json_parser())
    if "libllhttp" not in index["vitakyc"]["Depends"]:
        found.append(compiled_in("llhttp", "node-llhttp", "MIT", "The HTTP parser"))
    return found


def inside_worker(binary: str) -> list[Component]:
    found = swift_components(binary)
    found.append(json_parser())
    found.append(compiled_in("dlib", "libdlib-dev", "BSL-1.0", "The face detector, and its models' reader"))
    if os.environ.get("FACE_MODELS"):
        found.append(FACE_MODELS)
    return found


def reached(graph: dict[str, list[str]], *starts: str) -> set[str]:
    found: set[str] = set()
    waiting = list(starts)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += graph.get(name, [])
    return found


def main(daemon: str, worker: str, index_file: str) -> None:
    index = read_index(Path(index_file))
    graph = {name: needs(package, index) for name, package in index.items()}
    components = {name: debian_component(index[name]) for name in sorted(index)}
    inside = {"vitakyc": inside_daemon(daemon, index), "vitakyc-pictures": inside_worker(worker)}
    for program, parts in inside.items():
        graph[program] += [part["bom-ref"] for part in parts]
        components.update({part["bom-ref"]: part for part in parts})
    required = reached(graph, *inside)
    for name, component in components.items():
        component["scope"] = "required" if name in required else "optional"
    product = components.pop("vitakyc")
    made = datetime.datetime.fromtimestamp(int(os.environ["SOURCE_DATE_EPOCH"]), datetime.UTC)
    json.dump({
        "bomFormat": "CycloneDX", "specVersion": "1.5", "version": 1,
        "serialNumber": uuid.uuid5(uuid.NAMESPACE_OID, Path(index_file).read_text()).urn,
        "metadata": {"timestamp": made.isoformat(), "component": product},
        "components": list(components.values()),
        "dependencies": [{"ref": name, "dependsOn": graph[name]} for name in sorted(graph)],
    }, sys.stdout, indent=2)
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
