"""Classifies a Spark DataFrame with adtopic. docs/spark.md shows how to use it."""

import hashlib
import subprocess
from pathlib import Path

import pyarrow
from pyspark import SparkFiles
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType

FIELDS = ("title", "description", "url", "advertiser")
RESULT = (
    "categories array<struct<id: string, path: array<string>, codes: map<string, string>,"
    " score: double, confidence: double>>, reason string"
)


def classify(ads, model=None, *, columns=None, output="topic", options=(), command=("adtopic",)):
    """Returns `ads` with one more column, a struct of `categories` and `reason`.

    model: a model file on the driver. Without one, the executors use their starter model.
    columns: which columns are the title, description, url and advertiser, as in {"title": "headline"}.
        By default, those that have these names.
    options: further arguments of `adtopic classify`, as in ["--top", "3"].
    command: what starts adtopic on an executor.
    """
    names = {name.lower(): name for name in ads.columns}
    columns = columns or {field: names[field] for field in FIELDS if field in names}
    if not columns or not set(columns) <= set(FIELDS):
        raise ValueError(f"name the text in `columns`, whose keys are {', '.join(FIELDS)}")
    if output.lower() in names:
        raise ValueError(f"there is already a column named {output}; choose another `output`")

    def text(name):
        # Unquoted, a dot means a field of a struct. That is left for a name that no column has.
        column = ads["`" + name.replace("`", "``") + "`" if name.lower() in names else name]
        if isinstance(ads.select(column).schema[0].dataType, ArrayType):
            column = F.array_join(column.cast("array<string>"), ", ")
        return F.coalesce(column.cast("string"), F.lit(""))

    # JSON keeps an ad with line breaks on one line. The id makes even an ad with no text a row.
    request = F.struct(F.lit("-").alias("id"), *(text(name).alias(field) for field, name in columns.items()))
    # mapInArrow looks every column up by its name, so until the end they have plain and distinct ones.
    plain = [f"c{index}" for index in range(len(ads.columns))]
    requests = ads.select("*", F.to_json(request)).toDF(*plain, "json")
    arguments = [*command, "classify", "--input-format", "jsonl", "--format", "jsonl", "--threads", "1"]
    answer = _answerer([*arguments, *options], model and _ship(ads.sparkSession, model))
    results = requests.mapInArrow(answer, requests.schema)
    return results.select(*plain, F.from_json("json", RESULT)).toDF(*ads.columns, output)


def _ship(spark, model):
    """Spark knows a file by its name alone, so the copy is named by its contents."""
    contents = Path(model).read_bytes()
    copy = Path(SparkFiles.getRootDirectory(), "adtopic", f"{hashlib.sha256(contents).hexdigest()}.model")
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(contents)
        spark.sparkContext.addFile(str(copy))
    return copy.name


def _answerer(arguments, model_name):
    """A closure, which Spark sends whole: executors need no copy of this file."""
    # Enough that starting adtopic counts for little, and a bound on the memory of a partition.
    bytes_per_run = 32 * 2**20

    def run(batches):
        requests = [request for batch in batches for request in batch.columns[-1].to_pylist()]
        model = ["--model", SparkFiles.get(model_name)] if model_name else []
        done = subprocess.run([*arguments, *model], input="\n".join(requests).encode(), capture_output=True)
        results = done.stdout.splitlines()
        if done.returncode != 0 or len(results) != len(requests):
            raise RuntimeError(f"adtopic answered {len(results)} of {len(requests)}: {done.stderr.decode()}")
        # Results come in the order of the ads, so no other column, the id included, ever leaves Spark's types.
        start = 0
        for batch in batches:
            column = pyarrow.array(results[start : start + len(batch)], batch.columns[-1].type)
            yield pyarrow.RecordBatch.from_arrays([*batch.columns[:-1], column], schema=batch.schema)
            start += len(batch)

    def answer(batches):
        waiting, size = [], 0
        for batch in batches:
            waiting.append(batch)
            size += batch.nbytes
            if size >= bytes_per_run:
                yield from run(waiting)
                waiting, size = [], 0
        if any(len(batch) for batch in waiting):
            yield from run(waiting)

    return answer
