"""Runs the recipe on Spark in local mode. ADS in the environment sets the size of the main test."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import pyarrow
import pyarrow.parquet
from pyspark.sql import SparkSession

from adtopic_spark import classify

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ("node", str(ROOT / "dist/bundle/cli/adtopic.cjs"))
GAPS = [" "] * 12 + ["\n", "\r\n", "\r", "\t", "\u2028", "\x85", '" ', "\\", ", ", " é ", " 🙂 "]
# Past 2^53, where a double would lose digits.
FIRST_ID = 2**62


def adtopic(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True).stdout


def make_ads(count):
    chance = random.Random(1)
    lines = [line for file in sorted(ROOT.glob("starter/topics/*.txt")) for line in file.read_text().split("\n")]
    sentences = [line.split()[:12] for line in lines if line[:1].isalnum()]

    def text():
        if chance.random() < 0.05:
            return chance.choice([None, "", "\n", "zzqx"])
        return "".join(word + chance.choice(GAPS) for word in chance.choice(sentences))

    return [{"id": FIRST_ID + row, "title": text(), "description": text()} for row in range(count)]


class ClassifyTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        builder = SparkSession.builder.master("local[2]").config("spark.driver.bindAddress", "127.0.0.1")
        builder = builder.config("spark.driver.host", "127.0.0.1").config("spark.ui.enabled", "false")
        builder = builder.config("spark.ui.showConsoleProgress", "false").config("spark.log.level", "OFF")
        cls.spark = cls.enterClassContext(builder.getOrCreate())

    def test_equals_a_single_process(self):
        ads = make_ads(int(os.environ.get("ADS", 20_000)))
        model = ROOT / "assets/starter.model"
        (self.folder / "ads.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in ads))
        printed = adtopic("classify", self.folder / "ads.jsonl", "--model", model, "--top", 2).splitlines()
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ads), self.folder / "ads.parquet")

        frame = self.spark.read.parquet(str(self.folder / "ads.parquet")).repartition(4)
        classify(frame, model, options=["--top", "2"], command=COMMAND).write.parquet(str(self.folder / "out"))
        table = pyarrow.parquet.read_table(self.folder / "out").sort_by("id")

        rows = (row for batch in table.to_batches(10_000) for row in batch.to_pylist(maps_as_pydicts="strict"))
        for ad, line, row in zip(ads, printed, rows, strict=True):
            expected, topic = json.loads(line), row.pop("topic")
            self.assertEqual((row, str(row["id"])), (ad, expected["id"]))
            self.assertEqual(topic["reason"], expected.get("reason"))
            self.assertEqual(topic["categories"], [{"codes": None, **each} for each in expected["categories"]])
        self.assertGreater(sum(b'"confidence"' in line for line in printed), 0.9 * len(ads))

    def test_ships_a_model_that_was_rebuilt(self):
        frame = self.spark.createDataFrame([("007", "kitten")], "id string, headline string")
        docs, model = self.folder / "docs.csv", self.folder / "own.model"
        for name in ["Cats", "Pets"]:
            docs.write_text(f"category,title\n{name},kitten litter\nCars,used sedan\n")
            adtopic("build", "--docs", docs, "--method", "centroid", "--out", model)
            [row] = classify(frame, model, columns={"title": "headline"}, command=COMMAND).collect()
            self.assertEqual((row.id, row.topic.categories[0].path), ("007", [name]))

    def test_keeps_rows_with_no_text_and_no_id(self):
        frame = self.spark.createDataFrame([(None, None), (None, "")], "id string, Title string").repartition(3)
        rows = classify(frame, command=COMMAND).collect()
        self.assertEqual([(row.id, row.topic.reason) for row in rows], [(None, "empty")] * 2)

    def test_takes_any_column_name(self):
        names = ["Impr.", "Avg. CPC", "a`b", "`c`", "*", "ad.group.name"]
        frame = self.spark.createDataFrame([("hotel", *range(len(names)))], ["Headline 1", *names])
        for text, output in [("Headline 1", "topic"), ("Ad.text", "Ad.topic"), ("`ad` text.", "the `topic`")]:
            with self.subTest(text=text):
                ads = frame.toDF(text, *names)
                topics = classify(ads, columns={"title": text}, output=output, command=COMMAND)
                self.assertEqual(topics.columns, [text, *names, output])
                [(*kept, topic)] = topics.collect()
                self.assertEqual((kept, topic.categories[0].path[0]), (list(ads.first()), "Travel"))

    def test_takes_the_field_of_a_struct(self):
        frame = self.spark.createDataFrame([(("hotel",),)], "ad struct<text: string>")
        row = classify(frame, columns={"title": "ad.text"}, command=COMMAND).first()
        self.assertEqual((row.ad.text, row.topic.categories[0].path[0]), ("hotel", "Travel"))

    def test_reads_a_list_of_advertisers(self):
        frame = self.spark.createDataFrame([(["hotels.example"],), ([],)], "advertiser array<string>")
        known, empty = classify(frame, command=COMMAND).collect()
        self.assertEqual((known.topic.categories[0].path[0], empty.topic.reason), ("Travel", "empty"))

    def test_keeps_columns_that_share_a_name(self):
        frame = self.spark.createDataFrame([("hotel", 1, 2)]).toDF("title", "Cost", "Cost")
        topics = classify(frame, command=COMMAND)
        self.assertEqual(topics.columns, ["title", "Cost", "Cost", "topic"])
        self.assertEqual(topics.first()[:3], ("hotel", 1, 2))

    def test_fails_with_the_reason(self):
        frame = self.spark.createDataFrame([("hotel",)], "title string")
        with self.assertRaisesRegex(Exception, "not an adtopic model"):
            classify(frame, __file__, command=COMMAND).collect()
        with self.assertRaisesRegex(ValueError, "name the text"):
            classify(frame.toDF("body"))
        with self.assertRaisesRegex(ValueError, "already a column"):
            classify(frame, output="title")


if __name__ == "__main__":
    unittest.main(warnings="ignore", verbosity=2)
