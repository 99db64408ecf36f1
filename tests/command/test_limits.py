"""Past each limit comes a quick refusal that names it, with 1 GB of memory and many threads."""

import functools
import gzip
import json
import lzma
import os
import re
import resource
import shlex
import struct
import subprocess
import zlib

import jobs
import pytest

MEMORY_BYTES = 10**9
PROCESSOR_SECONDS = 5
MEBIBYTE = 2**20
LONG = 16 * MEBIBYTE + 1
TINY = "x,y\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(100))


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS,) * 2)


@pytest.fixture
def confined(assay):
    if assay.is_sanitized():
        pytest.skip("a sanitizer reserves terabytes of address space")
    assay.write("tiny.csv", TINY)

    def run(line, stdin=subprocess.DEVNULL):
        command, *words = shlex.split(line)
        return subprocess.run(
            [assay.program, command, "--threads", "1024", *words],
            cwd=assay.folder,
            stdin=stdin,
            capture_output=True,
            text=True,
            preexec_fn=confine,
            check=False,
        )

    return run


def refusal(done):
    assert done.returncode in (1, 2), done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    return re.sub(r"(?<=\d),(?=\d)", "", done.stderr)


def table(header, count, row):
    return header + "\n" + "".join(f"{row(i)}\n" for i in range(count))


def wide(columns, rows, classes=2):
    """LIBSVM's format, in which a wide table is a small file."""
    return "".join(f"{i % classes} {1 + i % 7}:{i} {columns}:{i % 3}\n" for i in range(rows))


def numbers(count):
    return ",".join(map(str, range(1, count + 1)))


def zip_bomb(entries, mebibytes):
    """Each entry is a sample of an Inspect log, padded with spaces. It is packed only once."""
    header = {"version": 2, "status": "success", "eval": {"task": "t", "model": "m"}}
    packer = zlib.compressobj(wbits=-15)
    spaces = b" " * MEBIBYTE
    block = packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH)
    check = functools.reduce(lambda so_far, _: zlib.crc32(spaces, so_far), range(mebibytes), 0)
    body = directory = b""
    for i in range(entries + 1):
        name = (f"samples/{i}.json" if i else "header.json").encode()
        sample = {"id": i, "epoch": 1, "scores": {"m": {"value": 1}}}
        text = json.dumps(sample if i else header).encode()
        padding = mebibytes if i else 0
        packed = block * padding + zlib.compress(text)[2:-4]
        sizes = (zlib.crc32(text, check if i else 0), len(packed), padding * MEBIBYTE + len(text))
        facts = struct.pack("<3HI3I2H", 20, 0, 8, 0, *sizes, len(name), 0)
        directory += b"PK\1\2\x14\0" + facts + struct.pack("<10xI", len(body)) + name
        body += b"PK\3\4" + facts + name + packed
    end = struct.pack("<4x2H2IH", entries + 1, entries + 1, len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + end


ARFF = "@relation r\n@attribute x string\n@attribute y {a,b}\n@data\n"
RUN = "run input -l 1r"

# The content of the file `input`, the command line, and what the refusal must say.
FILES = {
    "cell": (lambda: f"x,y\n{'w' * LONG},a\nv,b\n", RUN, "limit of 16"),
    "open quote": (lambda: f'x,y\n"{"w" * LONG},a\nv,b\n', RUN, "quote"),
    "name": (lambda: f"{'w' * LONG},y\n1,a\n2,b\n", RUN, "limit of 16"),
    "arff cell": (lambda: f"{ARFF}{'w' * LONG},a\n", RUN, "limit of 16"),
    "json record": (lambda: f'{{"x": "{"w" * LONG}", "y": 1}}\n', RUN, "limit of 16"),
    "json objects": (lambda: f'{{"x": [{"{}," * 5_000_000}1]}}\n', RUN, "no records"),
    "json depth": (lambda: '{"x": ' + "[" * 10**6 + "]" * 10**6 + "}", RUN, "limit of 200"),
    "columns": (lambda: "x," * 10**6 + "y\n" + "1," * 10**6 + "1\n", RUN, "1000000"),
    "sparse index": (lambda: f"1 {2**31}:1\n0 1:1\n", RUN, "16777216"),
    "arff index": (lambda: f"{ARFF}{{{2**31} 1}}\n", RUN, "2147483648"),
    "sparse cells": (lambda: wide(999_999, 5000), RUN, "limit"),
    "json cells": (lambda: "".join(f'{{"k{i}": 1}}\n' for i in range(20_000)), RUN, "limit"),
    "classes": (lambda: table("x,y", 20_002, lambda i: f"{i},c{i // 2}"), RUN, "10000"),
    "predicted classes": (
        lambda: table("actual,predicted", 10_001, lambda i: f"c{i},c{i}"),
        "score input",
        "10000",
    ),
    "models": (
        lambda: table("model,item,score", 10_001, lambda i: f"m{i},q,1"),
        "compare input",
        "10000",
    ),
    "total": (
        lambda: '{"total_instances": 1000001, "resolved_ids": ["a-1"]}',
        "score input",
        "1000000",
    ),
    "matrix": (
        lambda: table("a,b,y", 60_000, lambda i: f"a{i // 9},b{i % 6000},{i % 2}"),
        "run input -l logistic",
        "can hold 4166",
    ),
    "predictors": (
        lambda: table("a,b,y", 24_000, lambda i: f"a{i // 9},b{i % 2600},{i % 2}"),
        "run input -l logistic",
        "5000",
    ),
    "coefficients": (
        lambda: wide(4000, 5000, 2500),
        "run input -l logistic --problem classification",
        "can hold 3998 for 2500 classes",
    ),
    "svm rows": (
        lambda: table("x,y", 200_001, lambda i: f"{i % 7},{i % 2}"),
        "run input -l svm",
        "200000",
    ),
    "svm classes": (
        lambda: table("x,y", 2010, lambda i: f"{i},c{i % 201}"),
        "run input -l svm",
        "200",
    ),
    "gzip bomb": (lambda: gzip.compress(b"\n" * 4 * MEBIBYTE) * 1000, RUN, "past the limit"),
    "xz bomb": (
        lambda: lzma.compress(b"\n" * 4 * MEBIBYTE, preset=0) * 1000,
        RUN,
        "past the limit",
    ),
    "zstd bomb": (lambda: jobs.as_zstd(b"", runs=100_000), RUN, "past the limit"),
    "zip bomb": (lambda: zip_bomb(1, 250), "score input", "past the limit"),
    "zip of bombs": (lambda: zip_bomb(100, 30), "score input", "past the limit"),
    "packed twice": (lambda: gzip.compress(gzip.compress(TINY.encode())), RUN, "twice"),
    "xz dictionary": (lambda: with_huge_dictionary(), RUN, "out of memory"),
}


def with_huge_dictionary():
    """An xz file whose block header asks for 3 GiB."""
    packed = bytearray(lzma.compress(TINY.encode(), preset=0))
    packed[16] = 39
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    return bytes(packed)


@pytest.mark.parametrize("case", FILES)
def test_a_file_past_a_limit(assay, confined, case):
    make, line, words = FILES[case]
    assay.write("input", make())
    assert words in refusal(confined(line))
    (assay.folder / "input").unlink()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run tiny.csv -l 1r --plan cv:folds=2147483648", "10000000"),
        ("run tiny.csv -l 1r --plan cv:folds=10000000", "100"),
        ("run tiny.csv -l 1r --plan cv:repeats=10000000", "10000000"),
        ("run tiny.csv -l 1r --plan bootstrap:repeats=10000001", "10000000"),
        ("run tiny.csv -l knn:k=[1,3] --inner-plan cv:repeats=10000000", "10000000"),
        ("run tiny.csv -l 1r --resamples 1000001", "1000000"),
        ("run tiny.csv -l forest:trees=100001", "100000"),
        ("run tiny.csv -l ripper:folds=1001", "1000"),
        ("run tiny.csv -l ripper:optimisations=101", "100"),
        ("run tiny.csv -l 1r --threads 1025", "1024"),
        ("run tiny.csv -l 1r --store s.db --shard 1/1000001", "1000000"),
        (f"run tiny.csv -l cart:depth=[{numbers(40)}],min_leaf=[{numbers(40)}]", "1000"),
        ("run tiny.csv" + "".join(f" -l knn:k={k + 1}" for k in range(10_001)), "10000"),
        (f"curve tiny.csv -l knn --over k={numbers(1001)}", "1000"),
        ("split tiny.csv --plan cv:repeats=900000 --format json", "500000000"),
        ("split tiny.csv --plan holdout:repeats=10000000", "500000000"),
        ("split tiny.csv --plan bootstrap:repeats=10000000", "500000000"),
        ("generate noise:rows=2147483647", "2147483646"),
        ("generate noise:features=1000000", "999999"),
        ("decompose tiny.csv -l nb --resamples 10000000", "250000000"),
        ("decompose noise -l nb --resamples 10000000", "250000000"),
        ("decompose noise:rows=2147483646 -l nb", "250000000"),
        ("decompose noise -l nb --test-rows 2147483646", "250000000"),
        (f"interval 1 {10**16}", "1e15"),
        ("decompose noise:rows=20000000,features=10 -l nb", "out of memory"),
        ("run tiny.csv -l 1r -l nb -l knn -l c45 --plan cv:repeats=1000000", "out of memory"),
    ],
    ids=lambda value: value[:60],
)
def test_a_setting_past_a_limit(confined, line, words):
    assert words in refusal(confined(line))


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ("--plan bootstrap:repeats=10000000", "--plan"),
        ("--plan holdout:repeats=10000000", "--plan"),
        ("--plan cv:repeats=100000", "--plan"),
        ("--plan loo --test-data test.csv", "--plan"),
        ("--resamples 40000", "--resamples"),
        ("--resamples 40000 --test-data test.csv", "--resamples"),
    ],
)
def test_too_many_training_sets_are_not_drawn(assay, confined, flags, cure):
    for name in ("rows.csv", "test.csv"):
        assay.write(name, table("x,y", 20_000, lambda i: f"{i},{'ab'[i % 2]}"))
    message = refusal(confined(f"decompose rows.csv -l nb {flags}"))
    assert "250000000" in message
    assert re.findall(r"--[a-z-]+", message) == [cure]


# Training would leave two files: the store, and the one that `spy` touches.
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run tiny.csv classes.csv -l svm", "201 classes"),
        ("run tiny.csv -l forest:features=[1,2]", "features is 2"),
        ("run heavy.csv --weight w -l ripper", "too much for ripper"),
        ("run light.csv --weight w", "weight 0"),
        ("run tiny.csv -l knn:k=[1,3] --inner-plan cv:folds=91", "--inner-plan"),
        ("run tiny.csv -l knn:k=[1,3] --inner-plan cv:repeats=10000000", "10,000,000"),
        ("run tiny.csv -l knn:k=[1,3] --inner-plan cv:folds=60 --test split-half-t", "60 folds"),
        ("curve classes.csv -l svm --over rows", "201 classes"),
        ("curve tiny.csv -l knn:k=[1,3] --inner-plan cv:folds=20 --over rows", "20 folds"),
        ("decompose classes.csv -l svm", "201 classes"),
        ("decompose tiny.csv -l knn:k=[1,3] --inner-plan cv:folds=80", "80 folds"),
        ("decompose noise:rows=200001,features=1 -l svm", "200,000"),
        ("decompose noise:rows=20 -l knn:k=[1,3] --inner-plan cv:folds=21", "21 folds"),
    ],
)
def test_a_refusal_comes_before_training_and_the_store(assay, line, words):
    assay.write("tiny.csv", TINY)
    assay.write("classes.csv", table("x,y", 2010, lambda i: f"{i},c{i % 201}"))
    assay.write("heavy.csv", table("x,w,y", 100, lambda i: f"{i},1e60,{'ab'[i % 2]}"))
    assay.write("light.csv", table("x,w,y", 100, lambda i: f"{i},{int(i == 0)},{'ab'[i % 2]}"))
    spy = "spy=touch ran {train} {test} {out}"
    done = assay(*line.split(), "--external", spy, "--store", "s.db")
    assert done.returncode in (1, 2)
    assert words in done.stderr
    assert not (assay.folder / "ran").exists()
    assert not (assay.folder / "s.db").exists()


def test_every_point_of_every_curve_is_checked_first(assay):
    assay.write("tiny.csv", TINY)
    line = "curve tiny.csv -l forest --over features=[2,1] --store s.db"
    assert "features is 2" in assay.refusal(*line.split(), status=2)
    assert not (assay.folder / "s.db").exists()


def test_an_endless_line(confined):
    with subprocess.Popen(
        ["tr", "\\0", "w"], stdin=os.open("/dev/zero", os.O_RDONLY), stdout=subprocess.PIPE
    ) as source:
        assert "out of memory" in refusal(confined("score -", stdin=source.stdout))


def test_threads_leave_room_for_the_work(assay, confined):
    line = "run tiny.csv -l svm -l forest:trees=9 --plan cv:repeats=20"
    assert confined(line).stdout == assay.text(*line.split())
