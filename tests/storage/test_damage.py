"""No file can crash or hang the app: it is refused on opening, or else all of it can be used."""

import json
import random
import struct
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from learnerapp.common.errors import FileError
from learnerapp.common.messages import message
from learnerapp.storage.files import load_model, load_session, save_session
from learnerapp.storage.upgrades import FORMAT
from tests.storage.saved import CURRENT, RELEASES, assert_same, opened, written
from tests.storage.tampering import tampered, use_model, use_study

MODEL, SESSION = CURRENT / "three-classes-2.1.lmodel", CURRENT / "two-classes.lsession"


def refusal(path, load=load_model):
    with pytest.raises(FileError) as caught:
        load(path)
    assert str(path) in str(caught.value)
    return caught.value.message.id


def rezipped(folder, changes, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(MODEL) as source, zipfile.ZipFile(folder / "a.lmodel", "w", compression) as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            if content is not None:
                target.writestr(name, content)
    return folder / "a.lmodel"


def test_the_wrong_file_is_named_for_what_it_is(tmp_path):
    assert refusal(SESSION) == "not-a-model"
    assert refusal(MODEL, load_session) == "not-a-session"
    assert refusal(tmp_path / "absent.lmodel") == refusal(tmp_path) == "open-failed"
    for content in (b"", b"a,b\n1,2\n", MODEL.read_bytes()[:-30]):
        (tmp_path / "b.lmodel").write_bytes(content)
        assert refusal(tmp_path / "b.lmodel") == "damaged-file"


def test_a_newer_format_is_refused_before_anything_else_is_read(tmp_path):
    header = json.dumps({"kind": "learner-model", "format": FORMAT + 1, "app": "9.0"})
    with pytest.raises(FileError, match=r"newer Learner \(9.0\)"):
        load_model(rezipped(tmp_path, {"header.json": header, "records.json": None}))


def test_what_a_later_release_added_is_named_as_newer_and_not_as_damage(tmp_path):
    header, document = opened(MODEL)
    document.records[-1]["fields"]["later"] = 1
    assert refusal(written(tmp_path / "a.lmodel", header | {"app": "12.0.1"}, document)) == "newer-file"
    assert refusal(written(tmp_path / "a.lmodel", header, document)) == "damaged-file"


def test_a_file_that_was_zipped_again_opens(tmp_path):
    assert_same(load_model(rezipped(tmp_path, {})), load_model(MODEL))


@pytest.mark.parametrize(
    "changes",
    [
        {"header.json": None},
        {"header.json": '{"kind": "learner-model", "format": "1"}'},
        {"records.json": "[" * 100_000},
        {"records.json": "[]"},
        {"records.json": "9" * 100_000},
        {"records.json": '[{"type": "Popen", "fields": {"args": "x"}}]'},
        {"arrays.json": '[{"type": "object", "shape": [1]}]'},
        {"arrays.json": '[{"type": "float64", "shape": [1000000, 1000000]}]'},
        {"float64.npy": b"\x93NUMPY\x02\x00\xff\xff\xff\xff" + b" " * 100_000},
        {"float64.npy": None},
    ],
    ids=lambda changes: repr(changes)[:50],
)
def test_malformed_members_are_refused(tmp_path, changes):
    assert refusal(rezipped(tmp_path, changes)) == "damaged-file"


def test_a_zip_bomb_is_refused_whether_or_not_it_declares_its_size(tmp_path):
    path = rezipped(tmp_path, {"records.json": b" " * 21_000_000})
    assert refusal(path) == "oversized-file"
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 21_000_000), struct.pack("<I", 1000)))
    assert refusal(path) == "damaged-file"
    assert refusal(rezipped(tmp_path, {}, zipfile.ZIP_BZIP2)) == "damaged-file"


@pytest.mark.parametrize(("template", "levels"), [("{a}{b}", 30), ("{a}" * 40, 8), ("{a}", 40)])
def test_messages_that_blow_up_or_nest_without_end_are_refused(tmp_path, template, levels):
    notice = message("x", "")
    for _level in range(levels):
        notice = message("x", template, **{name: notice for name in "ab" if name in template})
    save_session(replace(load_session(SESSION).study, left_out=(notice,)), tmp_path / "a.lsession")
    assert refusal(tmp_path / "a.lsession", load_session) == "damaged-file"


def test_an_empty_array_cannot_claim_endless_rows(tmp_path):
    header, document = opened(MODEL)
    document.arrays[0] = np.empty((10**11, 0), document.arrays[0].dtype)
    assert refusal(written(tmp_path / "a.lmodel", header, document)) == "damaged-file"


def test_a_tree_that_loops_is_refused(tmp_path):
    header, document = opened(MODEL)
    tree = next(record for record in document.records if record["type"] == "tree")
    document.arrays[tree["fields"]["children"]["array"]][0] = 0
    assert refusal(written(tmp_path / "a.lmodel", header, document)) == "damaged-file"


def test_changed_bytes_are_refused_or_change_nothing(tmp_path):
    whole, model, dice, refused = MODEL.read_bytes(), load_model(MODEL), random.Random(0), 0
    for _attempt in range(600):
        # Half of them fall in the zip's directory, which has no checksum.
        start = dice.randrange(dice.choice([0, len(whole) - 400]), len(whole))
        changed = whole[:start] + dice.randbytes(dice.choice([0, 1, 1, 4])) + whole[start + dice.choice([1, 1, 4]) :]
        (tmp_path / "a.lmodel").write_bytes(changed)
        try:
            assert_same(load_model(tmp_path / "a.lmodel"), model)
        except FileError:
            refused += 1
    assert refused > 400


def survivors(source, path, load, attempts):
    header, document = opened(source)
    dice, count = random.Random(source.name), 0
    for _attempt in range(attempts):
        try:
            loaded = load(written(path, header, tampered(document, dice)))
        except FileError:
            continue
        count += 1
        yield loaded
    assert 0 < count < attempts


@pytest.mark.parametrize(
    "source", [*sorted(CURRENT.glob("*.lmodel")), RELEASES[0] / "regression-3.lmodel"], ids=lambda path: path.stem
)
def test_an_edited_model_is_refused_or_predicts(tmp_path, source):
    table = load_session(SESSION).study.source
    for model in survivors(source, tmp_path / "a.lmodel", load_model, 40):
        use_model(model, table)


@pytest.mark.parametrize("source", sorted(CURRENT.glob("*.lsession")), ids=lambda path: path.stem)
def test_an_edited_session_is_refused_or_can_be_drawn_and_used(tmp_path, source):
    for turn, saved in enumerate(survivors(source, tmp_path / "a.lsession", load_session, 40)):
        trained = saved.study.trained
        use_study(saved.study, trained[turn % 3 :: 3])
