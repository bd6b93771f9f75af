import json
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from openpyxl import load_workbook

from characters.editing import add_entry
from characters.files import apply_import, plan_import
from characters.files.reading import read_file
from tests.characters.conftest import Palace
from tests.characters.files import palace_of, workbook

THUNDER = {"content": "我最怕打雷，一响就躲。", "triggers": ["打雷", "雷声"], "weight": 7, "is_secret": True}
CLEAN = "content,triggers,weight,is_secret\n我最怕打雷，一响就躲。,打雷、雷声,7,true\n"
AS_SAVED = {
    "json": json.dumps(palace_of(THUNDER, character_id=1)).encode(),
    "json in a list": json.dumps([palace_of(THUNDER, character_id="1")]).encode(),
    "bare entries": json.dumps([THUNDER], ensure_ascii=False).encode("gbk"),
    "entries by that name": json.dumps({"entries": [THUNDER]}).encode(),
    "json of strings": json.dumps([THUNDER | {"triggers": "打雷，雷声", "weight": "7", "is_secret": "是"}]).encode(),
    "code fence": f"```json\n{json.dumps([THUNDER])}\n```\n".encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "gbk": CLEAN.encode("gbk"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "title and blanks": f"[草稿] 记忆库;;\n\n{CLEAN.replace(',', ';')};;;\n\n".encode(),
    "other headers": (
        'Is Secret?, WEIGHT ,内容 / Content,Trigger 1,Trigger 2\nYes,7.0,"我最怕打雷，一响就躲。",打雷,雷声'
    ).encode(),
    "xlsx": workbook(
        ["闻秋白"],
        [],
        ["序号", "内容", "觸發詞", "权重（1-10）", "是否秘密"],
        [1, THUNDER["content"], "打雷,雷声", 7.0, "是"],
        [2],
    ),
}


@pytest.mark.parametrize("file", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_gives_the_same_entry(palace, file):
    palace.load(file)
    (entry,) = palace.entries()
    assert entry.items() >= (THUNDER | {"tier": "experience"}).items()
    assert (palace.character.name, palace.character.language) == ("newcomer", "zh")
    assert palace.load(file)["unchanged"] == 1


def test_a_file_sent_as_a_form_is_unwrapped(api, palace):
    api.client.post(f"/api/v1{palace.path}/import", {"file": BytesIO(b"content\nI knit.\n")})
    assert [entry["content"] for entry in palace.entries()] == ["I knit."]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        pytest.param("I row a boat. " * 200 + "我最怕打雷。", "gbk", id="mostly English"),
        ("I don’t care for the café on the quay.", "cp1252"),
        ("我怕黑。", "gbk"),
        ("我恨他", "gbk"),
        ("我會織毛衣。", "gbk"),
        ("我怕黑。", "big5"),
        ("我最怕打雷，一響就躲。", "big5"),
    ],
)
def test_a_short_file_in_an_old_encoding_keeps_its_text(content, encoding):
    (palace,) = read_file(f"content,weight\n{content},3\n".encode(encoding))
    assert palace.records[0].values["content"] == content


@pytest.mark.parametrize(
    "file", ["content\n貓".encode("big5"), "content\nЯ вяжу.".encode("cp1251"), CLEAN.encode()[:-25]]
)
def test_text_that_cannot_be_read_for_sure_is_refused(file):
    with pytest.raises(ValidationError, match="Save it as UTF-8"):
        read_file(file)


def test_dialogue_imports_as_lore_and_comes_back_from_an_export(odile, palace):
    lore = {"entries": {"0": {"key": ["tide"], "content": "Q: When is high tide?\nA: At noon."}}}
    assert "question and answer" in " ".join(odile.load(lore)["warnings"])
    assert palace.load(odile.exported())["created"] == 1


def test_a_merged_secret_cell_covers_every_row(palace):
    palace.load(workbook(["content", "secret"], ["I lied.", "yes"], ["I stole."], ["I knit."], merge="B2:B3"))
    assert [entry["is_secret"] for entry in palace.entries()] == [True, True, False]


def test_errors_name_each_row_and_cause_and_nothing_is_kept(api, palace):
    why = palace.refusal("Title\n\ncontent,weight,secret\nI knit.,3,no\nI row.,11,no\nI swim.,3,maybe\n,3,no\n")
    assert all(part in why for part in ("Row 5, weight", "Row 6, is_secret: “maybe”", "Row 7, content"))
    assert not api.game.characters.exists()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (palace_of(THUNDER, {"question": "你是谁？", "answer": "大夫。"}), '{"content":'),
        ("问题,答案\n你是谁？,大夫。", '{"content":'),
        (palace_of(THUNDER, {"content": "Q: Do you row? A: Daily."}), "Entry 2: A palace holds no questions"),
        ("内容\n问：你怕什么，答：打雷。", "Row 2: A palace holds no questions"),
        (palace_of({"weight": 3}), "Entry 1, content"),
        (palace_of({"content": "a\0b"}), "NUL"),
        (palace_of({"content": "I row.", "weight": 7.5}), "whole number"),
        (palace_of({"content": "I row.", "tier": "top"}), "core, experience or fragment"),
        ("content,weight\nI row, and I swim.,3", "Row 2: there are more cells"),
        ('content,weight\n"I row,3\nI swim,4', "Row 2: a quotation mark"),
        ('{"memory_palace": [\n{"content": "I row."},]}', "line 2"),
        ("name,age\nOdile,50", "No header"),
        (b"\xd0\xcf\x11\xe0rest", ".xls"),
        (b"", "empty"),
        ("content\n" + "I row.\n" * 20_001, "20000 entries"),
        ([palace_of(character_id=1), palace_of(character_id=2)], "several characters (1, 2)"),
    ],
    ids=range(16),
)
def test_a_refusal_names_its_cause(palace, file, cause):
    assert cause in palace.refusal(file)


def test_a_dry_run_counts_and_replace_removes(odile):
    odile.load("content,weight\nI knit.,3\nI row.,3\nI swim.,3")
    file = "content,weight,colour\nI knit.,3\nI row.,10\nI read.,3"
    preview = odile.load(file, "?dry_run=true&replace=true")
    assert [preview[name] for name in ("created", "updated", "unchanged", "removed")] == [1, 1, 1, 1]
    assert "colour" in preview["warnings"][0] and odile.entries()[2]["content"] == "I swim."
    assert odile.load(file, "?replace=true") == preview
    assert [(e["content"], e["tier"]) for e in odile.entries()][1:] == [("I row.", "core"), ("I read.", "fragment")]


def test_a_column_that_the_file_lacks_is_left_alone(odile):
    odile.add("I lied.", is_secret=True, triggers=["lie"])
    odile.load("content,emotion\nI lied.,shame")
    assert odile.entries()[0].items() >= {"is_secret": True, "triggers": ["lie"], "emotion": "shame"}.items()


def test_two_files_that_both_count_from_one_keep_their_entries(odile):
    odile.load("id,content\n1,I knit.")
    odile.load("id,content\n1,I row.")
    assert len(odile.entries()) == 2


def test_a_repeated_row_is_merged_and_stays_secret(odile):
    assert "Row 3" in odile.load("content,triggers,secret\nI lied.,a,no\nI  lied.,b,yes")["warnings"][0]
    assert [(e["triggers"], e["is_secret"]) for e in odile.entries()] == [(["a", "b"], True)]


@pytest.mark.parametrize("extension", ["json", "xlsx"])
def test_an_export_imports_back_unchanged(qiubai, palace, extension):
    qiubai.add("=1+1", emotion="007", triggers=["喂，你好", "[x]"], is_secret=True, secret_threshold=0, tier="core")
    qiubai.add("第一行\n\x0b_x0041_ {{user}} 🐱", triggers=["1", "2"], manifestation="-", needs_rewrite=True)
    qiubai.add("=1+1")
    file = qiubai.exported(extension)
    assert qiubai.load(file, "?replace=true")["unchanged"] == 3
    palace.load(file)
    assert (palace.entries(), palace.character.name) == (qiubai.entries(), "闻秋白")


def test_a_sheet_comes_back_edited_with_a_row_copied(odile):
    first = odile.add("=SUM(1,2)")
    book = load_workbook(BytesIO(odile.exported("xlsx")))
    assert book.active["A2"].data_type == "s"
    book.active["A2"] = "I knit."
    book.active.append(["I row.", *(cell.value for cell in book.active[2][1:])])
    book.save(saved := BytesIO())
    assert odile.load(saved.getvalue()).items() >= {"updated": 1, "created": 1}.items()
    assert odile.entries()[0] == first | {"content": "I knit."}
    assert odile.load(saved.getvalue())["unchanged"] == 2


def test_an_entry_added_while_a_file_is_embedded_is_not_doubled(api, odile):
    plans = plan_import(api.game, b"content\nI knit.", external_id="odile")
    add_entry(odile.character, content="I knit.")
    assert apply_import(api.game, plans)[0].unchanged == 1 and len(odile.entries()) == 1


def test_the_commands_move_several_characters(api, tmp_path):
    source, copy = tmp_path / "cast.json", tmp_path / "copy.xlsx"
    cast = [palace_of(THUNDER, character_id=1, character_name="闻秋白"), palace_of(character_id="b")]
    source.write_text(json.dumps(cast))
    call_command("import_palace", api.game.name, source, "--dry-run")
    assert not api.game.characters.exists()
    call_command("import_palace", api.game.name, source)
    call_command("export_palace", api.game.name, "1", copy)
    call_command("import_palace", api.game.name, copy, "--character", "b")
    assert Palace(api, "b").entries() == Palace(api, "1").entries() != []
    with pytest.raises(CommandError, match="--overwrite"):
        call_command("export_palace", api.game.name, "b", copy)
