from vihje.formats.sheets import Cell as Cell
from vihje.formats.sheets import write_sheets as write_sheets
