"""Lemmas that pass for nouns but are never a topic: numbers, days, adverbs and postpositions."""

from vihje.text.languages import LANGUAGES
from vihje.text.languages.language import word_set

_NEVER_TOPICS = {
    "fi": word_set("""
        neljä viisi seitsemän kahdeksan yhdeksän kymmenen kymmenkunta sata tuhat miljoona miljardi
        kolmas kolmannes neljäs puoli pari prosentti euro maanantai tiistai keskiviikko torstai
        perjantai lauantai sunnuntai viikko kuukausi päivä tunti minuutti kerta huomenna eilen
        tänään enemmän vähemmän liikaa hiukan melkein täynnä tahansa ikinä kauan kohta ulos ohi
        pois yhteensä todella tosi varmaan kiitos hei terve terveisin tapa katso jne yms
    """),
    "et": word_set("""
        neli viis kuus seitse kaheksa üheksa kümme kakskümmend sada sadakond tuhat miljon miljard
        kolmas neljas kümnes pool paar protsent euro esmaspäev teisipäev kolmapäev neljapäev reede
        laupäev pühapäev nädal nädalavahetus kuu päev tund minut eile täna homme mullu tänavu
        saadik vähemalt esialgu üksnes ühtlasi kokku edasi varem peaaegu lisaks ajal puhul arvel
        seni samal seetõttu tegelikult hoopis jälle ometi üldse päris eriti
    """),
    "sv": word_set("""
        fyra fem sex sju åtta nio tio hundra tusen miljon miljard första tredje procent euro krona
        måndag tisdag onsdag torsdag fredag lördag söndag vecka månad dag gång idag igår ofta
        snabbt snart ibland kanske nästan fortfarande dessutom däremot alltså tillsammans tillbaka
        bakom kring cirka tidigare senare endast fler färre
    """),
    "en": word_set("""
        four five six seven eight nine ten hundred thousand million billion second third half
        percent euro dollar monday tuesday wednesday thursday friday saturday sunday week month day
        time today yesterday tomorrow according including across around along already almost away
        back behind below above despite instead perhaps soon together toward towards thing way lot
        know think want tell come become see seem find keep bring begin ask let put read help need
    """),
}


def is_stop_word(word: str, language: str) -> bool:
    return word in LANGUAGES[language].stop_words or word in _NEVER_TOPICS[language]
