"""Surveys all that a program can rely on. After a build, this records what is new in surface.txt:

python tests/python/surface.py
"""

import inspect
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ASSAY", PROJECT / "build/assay")).resolve()
RECORD = Path(__file__).with_name("surface.txt")

# Between them these give every JSON key. Later ones read files that earlier ones write.
CALLS = """
run a.csv b.csv c.csv -l nb -l c45 -l knn:k=[1,5] --plan cv:folds=3 --require-better nb
run a.csv -l nb -l 1r --plan cv:folds=3,repeats=2 --save-scores folds.csv --store whole.db
run a.csv -l nb --plan bootstrap:repeats=5
run a.csv -l nb --plan bootstrap:repeats=5,estimator=optimism
run a.csv -l nb --plan cv:folds=3 --store part.db --shard 1/2
run a.csv -l nb --plan cv:folds=2 --external broken=false,{train},{test},{out}
split a.csv --plan holdout:validation=0.2
split values.csv --plan cv:folds=3
score predictions.csv --score p,q --by site --resamples 100
score predictions.csv --score p --slices --ignore q
run a.csv -l nb -l 1r --plan cv:folds=3 --by x2
score predictions.csv --score p --cost-matrix costs.csv -m cost
score predictions.csv --score p,q --threshold 0.5
report predictions.csv --score p,q --threshold 0.5 --resamples 100
score values.csv --actual y --predicted x1
score board.csv
score tasks.csv
score gaps.csv
compare gaps.csv
ceiling gaps.csv
power gaps.csv
power --auc 0.8 --prevalence 0.1 --width 0.1
report gaps.csv --resamples 100
roc blanks.csv --score p,q --resamples 100 --drop-missing
roc predictions.csv --score p,q --resamples 100
roc predictions.csv --score p,q --resamples 100 --max-fpr 0.13
roc predictions.csv --score p,q --resamples 100 --min-recall 0.83
roc predictions.csv --score p --resamples 100 --cost-matrix costs.csv
roc predictions.csv --score p --resamples 100 --top 0.3 --min-precision 0.5 --cost-fn q --cost-fp q
roc points.csv
report predictions.csv --score p,q --resamples 100 --cost-fn 2
compare items.csv --resamples 100 --require-no-worse a --tolerance 0.1
compare tasks.csv --resamples 100
compare priced.csv --by topic --price usd
compare folds.csv --rope 0.01
compare sets.csv --rows datasets --resamples 100
compare predictions.csv --score p,q
compare votes.csv
score judged.csv
power judged.csv --difference 0.1
compare stream.csv --sequential
ceiling board.csv
ceiling tasks.csv
ceiling sets.csv --rows datasets
power --sd 0.3 --difference 0.03 --items 100 --cluster-size 5 --icc 0.1
power repeats.csv --difference 0.1
power folds.csv
interval 8 10
curve a.csv -l knn --over k=[1,3,9] --plan cv:folds=3
curve a.csv -l nb --over rows --plan cv:folds=3
decompose a.csv -l nb --resamples 5
decompose friedman1:rows=30 -l knn --over k=[1,3] --resamples 5 --test-rows 20
decompose gaussians:rows=30 -l nb --resamples 5 --test-rows 20
model a.csv -l c45 -l ripper -l logistic -l cart:depth=[1,2] --plan cv:folds=3
model values.csv -l linear -l cart --plan cv:folds=3
quiz a.csv -l c45 --cases 2 --save-sheet sheet.csv
quiz a.csv -l c45 --cases 2 --answers classes.csv
quiz values.csv -l cart --cases 2 --answers numbers.csv
generate waveform:rows=3
generate friedman1:rows=3
report predictions.csv --score p,q --resamples 100
report sets.csv --rows datasets --resamples 100
report items.csv --resamples 100
merge part.db -o merged.db
list
"""

# Objects whose keys are the names of metrics.
KEYED_BY_NAME = ("metrics", "training", "results[].bootstrap", "results[].gaps", "subgroups[].gaps")
ESTIMATE = {"value", "low", "high", "method"}
ENVELOPE = ("schema", "command", "notes", "answer", "inputs", "methods", "figures")


def write_inputs(folder):
    for name in ("votes.csv", "judged.csv", "stream.csv"):
        (folder / name).write_bytes((Path(__file__).parents[2] / "examples" / name).read_bytes())
    draw = random.Random(1)

    def write(name, header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (folder / name).write_text("\n".join(lines) + "\n")

    def near(centre):
        return round(draw.gauss(centre, 0.6), 3)

    def chance(label):
        return round(0.3 * label + 0.7 * draw.random(), 3)

    def passes(share):
        return int(draw.random() < share)

    labels = [row % 2 for row in range(60)]
    for name in "abc":
        write(f"{name}.csv", "x1,x2,y", [(near(y), near(0), y) for y in labels])
    write("values.csv", "x1,x2,y", [(near(y / 9), near(0), near(y / 9)) for y in range(60)])
    rows = [(y, chance(y), chance(y), draw.choice("NS")) for y in labels]
    write("predictions.csv", "actual,p,q,site", rows)
    write("blanks.csv", "actual,p,q,site", [(0, 0.5, "", "N"), *rows])
    rows = [(f"q{item}", item % 2, item // 2 % 2 if item else "") for item in range(20)]
    write("gaps.csv", "item,a,b", rows)
    write("costs.csv", ",0,1", [(0, 0.5, 1), (1, 5, 0)])
    write("points.csv", "model,fpr,tpr", [("a", 0.1, 0.6), ("b", 0.3, 0.9), ("c", 0.4, 0.5)])
    write("items.csv", "item,a,b,c", [(f"q{i}", *map(passes, (0.8, 0.6, 0.4))) for i in range(60)])
    skills = [model / 30 for model in range(30)]
    rows = [("miskeyed", *(int(skill < 0.5) for skill in skills))]
    rows += [(f"q{i}", *map(passes, skills)) for i in range(20)]
    write("board.csv", "item," + ",".join(f"m{model}" for model in range(30)), rows)
    rows = [(f"d{i}", *(chance(m / 2) for m in range(3))) for i in range(8)]
    write("sets.csv", "dataset,a,b,c", rows)
    rows = [(m, t, f"{t}{i}", passes(0.6)) for m in "ab" for t in "st" for i in range(20)]
    write("tasks.csv", "model,dataset,item,score", rows)
    rows = [(m, i, r, chance(i % 2)) for m in "ab" for i in range(20) for r in range(2)]
    write("repeats.csv", "model,item,repeat,score", rows)
    rows = [(m, i, "xy"[i % 2], passes(0.5), ord(m)) for m in "ab" for i in range(20)]
    write("priced.csv", "model,item,topic,correct,usd", rows)


def call(words, folder):
    done = subprocess.run(
        [PROGRAM, *words, "--figures", "--threads", "1", "--format", "json"],
        cwd=folder,
        input="\n1\n1\n",
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert "{" in done.stdout, f"assay {' '.join(words)}: {done.stderr}"
    return json.loads(done.stdout[done.stdout.index("{") :])


def json_keys(value, path):
    """Each key under its object's path. `reason` comes and goes with the data."""
    if isinstance(value, list):
        for member in value:
            yield from json_keys(member, path + "[]")
    elif isinstance(value, dict):
        is_keyed_by_name = path.endswith(KEYED_BY_NAME) and not value.keys() >= ESTIMATE
        for key, member in value.items():
            name = "NAME" if is_keyed_by_name else key
            if key != "reason":
                yield path, name
                yield from json_keys(member, f"{path}.{name}")


def survey_output():
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for line in CALLS.strip().splitlines():
            output = call(line.split(), folder)
            envelope = {key: output.pop(key) for key in ENVELOPE if key in output}
            for figure in envelope["figures"]:
                yield f"figures of {envelope['command']}", figure["name"]
            yield from json_keys(envelope, "json *")
            yield from json_keys(output, f"json {envelope['command']}")


def survey_names():
    listing = call(["list"], PROJECT)
    for command in listing.pop("commands"):
        yield "commands", command["name"]
        for flag in command["flags"]:
            subject = f"flags of {command['name']}"
            yield subject, flag["name"]
            if "letter" in flag:
                yield subject, f"{flag['name']} -{flag['letter']}"
            yield from ((subject, f"{flag['name']}={each}") for each in flag.get("choices", ()))
    for topic in listing.keys() - {*ENVELOPE, "note_codes"}:
        for entry in listing[topic]:
            yield topic, entry["name"]
            for parameter in entry["parameters"]:
                spec = f"{entry['name']}:{parameter['name']}"
                yield topic, spec
                yield from ((topic, f"{spec}={each}") for each in parameter.get("choices", ()))


def survey_notes():
    """No short run meets every note, so a code counts while the source still gives it."""
    source = "".join(path.read_text() for path in PROJECT.glob("src/**/*.c"))
    table = (PROJECT / "src/base/note_codes.def").read_text()
    for enumerator, code in re.findall(r'NOTE\((\w+), "(.+?)",', table):
        if re.search(rf"\b{enumerator}\b", source):
            yield "note codes", code


def survey_c():
    text = "".join(path.read_text() for path in sorted(PROJECT.glob("include/assay/*.h")))
    text = re.sub(r'/\*.*?\*/|^#.*?$|^extern "C" \{|^\}$', "", text, flags=re.DOTALL | re.MULTILINE)
    text = " ".join(re.sub(r"ASSAY_API|ASSAY_MUST_USE", "", text).split())
    for declaration in re.findall(r"\w[^;{]*(?:\{.*?\}[^;]*)?(?=;)", text):
        if declaration.startswith("struct Arrow"):  # another interface's, and only named here
            continue
        name = re.search(r"assay_\w+(?=\)?\(|$)", declaration)[0]
        body = re.search(r"\{ (.*?);? \}", declaration)
        if body is None:
            yield f"c {name}", declaration
        elif declaration.startswith("typedef enum"):
            yield from ((f"c {name}", member) for member in body[1].split(", "))
        else:
            fields = [field for field in body[1].split("; ") if " reserved[" not in field]
            yield from ((f"c {name}", f"{place} {field}") for place, field in enumerate(fields))


def parameters_of(function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind == parameter.KEYWORD_ONLY:
            yield parameter.name
        else:
            stars = "*" if parameter.kind == parameter.VAR_POSITIONAL else ""
            yield f"{place} {stars}{parameter.name}"
            if parameter.default is not parameter.empty:
                yield f"{parameter.name}={parameter.default!r}"


def survey_python():
    import assay

    for name in (name for name in dir(assay) if not name.startswith("_")):
        yield "python assay", name
        thing = getattr(assay, name)
        if inspect.isfunction(thing):
            yield from ((f"python {name}", each) for each in parameters_of(thing))
            continue
        for base in thing.__bases__:
            yield f"python {name}", f"is a {base.__name__}"
        for key, member in vars(thing).items():
            is_made_by_users = key == "__init__" and thing is assay.Plan
            if not key.startswith("_") or is_made_by_users:
                yield f"python {name}", key
                if inspect.isfunction(member):
                    yield from ((f"python {name}.{key}", each) for each in parameters_of(member))


def survey():
    """A set of (subject, item)."""
    return {*survey_names(), *survey_notes(), *survey_output(), *survey_c(), *survey_python()}


def read_record():
    lines = (line.partition(": ") for line in RECORD.read_text().splitlines())
    return {(subject, item) for subject, _, items in lines for item in items.split("; ")}


def write_record(surface):
    subjects = defaultdict(list)
    for subject, item in sorted(surface):
        subjects[subject].append(item)
    RECORD.write_text("".join(f"{key}: {'; '.join(items)}\n" for key, items in subjects.items()))


if __name__ == "__main__":
    os.environ.setdefault("ASSAY_LIBRARY", str(PROGRAM.with_name("libassay.so")))
    sys.path.insert(0, str(PROJECT / "python"))
    write_record(survey() | (read_record() if RECORD.exists() else set()))
