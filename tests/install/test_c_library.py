"""The build in $ASSAY_BUILD, installed, moved, and used from outside the tree as the guide says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASSAY_BUILD", ROOT / "build")).resolve()
GUIDE = (ROOT / "docs/reference/c-api.md").read_text() + (ROOT / "docs/c.md").read_text()
DATA = ROOT / "examples/breast_cancer.csv"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.M | re.S)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libassay.a")).parent


@pytest.fixture(autouse=True)
def outside(monkeypatch, tmp_path, libraries):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(libraries / "pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries))
    shutil.copy(ROOT / "examples/evaluate.c", tmp_path)


def build(source, package, compiler="cc"):
    flags = run("pkg-config", "--cflags", "--libs", package).split()
    run(compiler, *STRICT, source, *flags, "-o", "program")


def check_example(program, is_shared):
    assert ("[libassay.so.0]" in run("readelf", "--dynamic", program)) == is_shared
    assert re.search(r"c45 +accuracy 0\.9.*\nnearest +accuracy 0\.9", run(program, DATA))


@pytest.mark.parametrize("name, flag", [("libassay.so", "-D"), ("libassay.a", "-g")])
def test_exports_are_what_the_headers_declare(prefix, libraries, name, flag):
    code = run("cc", "-E", prefix / "include/assay.h")
    declared = set(re.findall(r"\b(assay_\w+)\(", code))
    symbols = run("nm", flag, "--defined-only", "--print-file-name", libraries / name)
    assert "assay_version" in declared
    assert {line.split()[-1] for line in symbols.splitlines()} == declared


@pytest.mark.parametrize("language, standard", [("c", "c11"), ("c++", "c++11")])
def test_each_header_compiles_alone(prefix, language, standard):
    headers = list(prefix.rglob("*.h"))
    assert len(headers) == len(list((ROOT / "include").rglob("*.h")))
    run("cc", "-x", language, f"-std={standard}", *STRICT, "-fsyntax-only", *headers)


def test_every_version_agrees(prefix):
    version = run("pkg-config", "--modversion", "assay").strip()
    assert run(prefix / "bin/assay", "--version").split() == ["assay", version]


def test_the_example_builds_with_pkg_config():
    run("sh", "-ec", blocks("sh")[0])
    check_example("./evaluate", is_shared=True)
    check_example("./evaluate_static", is_shared=False)


def test_the_example_builds_with_cmake(prefix):
    Path("CMakeLists.txt").write_text(blocks("cmake")[0])
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    check_example("build/evaluate", is_shared=True)
    check_example("build/evaluate_static", is_shared=False)


def test_a_cxx_program_may_reuse_internal_names():
    Path("clash.cpp").write_text("""
        #include <assay.h>
        #include <cstdlib>
        #include <iostream>
        extern "C" void dictionary_add() { std::abort(); }
        extern "C" void dpotrf_() { std::abort(); }
        int main(int, char **words) {
            assay_request *request = nullptr;
            assay_report *report = nullptr;
            if (assay_request_new("run", &request, nullptr) ||
                assay_request_add_argument(request, words[1], nullptr) ||
                assay_request_set(request, "learner", "logistic", nullptr) ||
                assay_request_execute(request, &report, nullptr)) return 1;
            std::cout << assay_value_text(assay_value_find(assay_report_root(report), "command"));
        }""")
    build("clash.cpp", "assay-static", "c++")
    assert run("./program", DATA) == "run"


@pytest.mark.parametrize(
    "code, printed",
    list(zip(blocks("c"), blocks("text"), strict=True)),
    ids=["files", "columns", "memory", "arrays", "metric", "auc"],
)
def test_the_guide_prints_what_it_says(code, printed):
    Path("guide.c").write_text(code)
    shutil.copy(DATA, ".")
    build("guide.c", "assay")
    assert run("./program") == printed


def test_missing_packages_are_all_named():
    hidden = ["-DCMAKE_FIND_ROOT_PATH=/nowhere", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    done = subprocess.run(["cmake", ROOT, *hidden], capture_output=True, text=True)
    assert done.returncode != 0
    assert re.search(r"apt-get install libboost-math-dev .*liblinear-dev .*nettle-dev", done.stderr)
