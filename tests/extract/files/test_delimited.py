import pandas as pd
import pytest

from scrapefit.pipeline.inputs.data import read_data

LINES = ['"Köln, Süd";1.234,5; 7 ;03.02.2024', "Ulm;–;;13.02.2024", '"a ""b""";0,25;12;04.02.2024']


def csv(lines, encoding="utf-8"):
    return "\r\n".join(["sep=;", "Straße;Preis;Zahl;Tag", *lines, ""]).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_long_file_is_read_as_a_short_one_is(encoding):
    short, long = (read_data(csv(lines, encoding)).frame for lines in (LINES, LINES * 12_000))
    assert short.iloc[0].tolist() == ["Köln, Süd", 1234.5, 7, pd.Timestamp("2024-02-03")]
    pd.testing.assert_frame_equal(long, short.iloc[[0, 1, 2] * 12_000].reset_index(drop=True))


def test_a_line_may_be_megabytes_long():
    text = "a," * 1_500_000 + "z"
    frame = read_data(f'id,text\n1,short\n2,"{text}"\n3,short\n'.encode()).frame
    assert frame["text"].tolist() == ["short", text, "short"]


def test_a_damaged_byte_in_utf8_is_replaced():
    frame = read_data(b"\xef\xbb\xbfname,n\nK\xc3ln,1\nUlm,2\n").frame
    assert frame["name"].tolist() == ["K\ufffdln", "Ulm"]


@pytest.mark.parametrize("padding", range(1, 11))
def test_a_line_break_within_a_value_stays_whole_wherever_it_falls(padding):
    content = b"id,text\r\n1," + b"p" * padding + b"\r\n" + b'1,"a\r\nb"\r\n' * 110_000
    assert set(read_data(content).frame["text"][1:].unique()) == {"a\r\nb"}
