"""Each format, from the file to one figure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import assay
import polars as pl
import pytrec_eval
from scipy.io import arff
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from .job import Job, Sides, generator
from .metrics import first, values

SMALL = 200
TABLES: dict[str, tuple[int, Callable[[Any, Path], Any], Callable[[Path], Any]]] = {
    "csv": (200_000, pl.DataFrame.write_csv, pl.scan_csv),
    "csv.gz": (50_000, partial(pl.DataFrame.write_csv, compression="gzip"), pl.scan_csv),
    "parquet": (200_000, pl.DataFrame.write_parquet, pl.scan_parquet),
    "arrow": (200_000, pl.DataFrame.write_ipc, pl.scan_ipc),
    "jsonl": (50_000, pl.DataFrame.write_ndjson, pl.scan_ndjson),
    "json": (50_000, pl.DataFrame.write_json, lambda path: pl.read_json(path).lazy()),
    "xlsx": (3000, pl.DataFrame.write_excel, lambda path: pl.read_excel(path).lazy()),
}


def predictions(extension: str, rows: int, folder: Path) -> Sides:
    _, write, scan = TABLES[extension]
    actual, predicted = values(rows)
    path = folder / f"predictions.{extension}"
    write(pl.DataFrame({"id": range(rows), "actual": actual, "predicted": predicted}), path)
    error = (pl.col("actual") - pl.col("predicted")).abs().mean()
    peers = {"polars": lambda: scan(path).select(error).collect().item()}
    return Sides(partial(first, "mae", path), peers, 1e-6, "score {} -m mae", path=path)


def dataset(extension: str, rows: int, folder: Path) -> Sides:
    rng = generator(rows)
    x = (rng.random((rows, 30)) * (rng.random((rows, 30)) < 0.5)).round(5)
    y, path = rng.integers(0, 2, rows), folder / f"table.{extension}"
    table = pl.DataFrame(x).with_columns(y=y)
    peers: dict[str, Callable[[], Any]]
    if extension == "svm":
        dump_svmlight_file(x, y, str(path))
        peers = {"scikit-learn": partial(load_svmlight_file, path)}
    elif extension == "arff":
        head = "".join(f"@attribute x{at} numeric\n" for at in range(30))
        cells = table.write_csv(include_header=False)
        path.write_text(f"@relation r\n{head}@attribute y {{0,1}}\n@data\n{cells}")
        peers = {"SciPy": partial(arff.loadarff, path)}
    else:
        path.with_suffix(".names").write_text(
            "0, 1.\n" + "".join(f"x{at}: continuous.\n" for at in range(30))
        )
        table.write_csv(path, include_header=False)
        peers = {"polars": partial(pl.read_csv, path, has_header=False)}
    ours = partial(assay.run, path, "baseline", plan="holdout")
    return Sides(ours, peers, None, "run {} -l baseline --plan holdout", path=path)


def trec(rows: int, folder: Path) -> Sides:
    rng = generator(rows)
    run, qrels = folder / "model.run", folder / "test.qrels"
    grades, scores = rng.random(rows) < 0.3, rng.random(rows)
    run.write_text("".join(f"{at // 50} Q0 d{at} 1 {x:.6f} model\n" for at, x in enumerate(scores)))
    qrels.write_text("".join(f"{at // 50} 0 d{at} {x:d}\n" for at, x in enumerate(grades)))

    def peer() -> Any:
        with run.open() as ranked, qrels.open() as judged:
            evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(judged), {"map"})
            found = evaluator.evaluate(pytrec_eval.parse_run(ranked))
        return sum(each["map"] for each in found.values()) / len(found)

    words = f"score {{}} -m map --qrels {qrels}"
    return Sides(
        partial(first, "map", run, qrels=qrels), {"trec_eval": peer}, 1e-4, words, path=run
    )


JOBS = [
    *(
        Job(f"format: {name}", partial(predictions, name), SMALL, rows)
        for name, (rows, _, _) in TABLES.items()
    ),
    *(
        Job(f"format: {name}", partial(dataset, name), SMALL, 10_000)
        for name in ("svm", "arff", "data")
    ),
    Job("format: trec", trec, SMALL, 30_000),
]
