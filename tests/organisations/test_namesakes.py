import pytest

REGISTER = "name,code\nVeldora AS,10000001\nVeldora AS,10000002\nLumix OÜ,10000003\nBrimex OÜ,c7\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[AS Veldora] (registrikood 10000002) on pankrotis. [Veldora] vaikib.", "10000002"),
        ("[Veldora AS], reg. kood: 10000001, on pankrotis.", "10000001"),
        ("[Veldora AS] (10000002) on pankrotis.", "10000002"),
        ("[OÜ Lumix] (registrikood 14999999) on pankrotis. [Lumix] vaikib.", None),
        ("[OÜ Lumix] 14999999 euro suurune võlg kasvas.", "10000003"),
        ("[OÜ Brimex] (registrikood 14999999) on pankrotis.", "c7"),
    ],
)
def test_a_code_beside_a_name_decides_among_namesakes(link, write, text, code):
    [found] = link(text, register=write("namesakes.csv", REGISTER))
    assert found.code == code
