"""Words that tell a retold story from a different one, in Finnish and Estonian. All are lemmas."""

import re

from vihje.text.languages.language import listed

_SENSES = {
    "not": "ei en emme eivät ettei eikä pole polnud mitte ära not no inte",
    "up": "kasvaa nousta parantua parata nostaa kasvama tõusma suurenema paranema tõstma",
    "down": "laskea pudota supistua heiketä heikentyä vähetä vähentyä pienentyä langema kahanema "
    "vähenema kukkuma halvenema langetama",
    "gain": "voitto voitollinen voittaa kasum võit võitma",
    "loss": "tappio tappiollinen hävitä kahjum kaotus kaotama",
    "granted": "hyväksyä rahuldama",
    "refused": "hylätä rahuldamata",
    "guilty": "tuomita süüdi süü",
    "cleared": "vapauttaa õige",
    "bought": "ostaa ostma",
    "sold": "myydä müüma",
    "bankruptcy": "konkurssi pankrot",
    "restructuring": "saneeraus yrityssaneeraus saneerimine",
    "liquidation": "selvitystila likvideerimine",
}
_COUNTS = listed("""
    yksi kaksi kolme neljä viisi kuusi seitsemän kahdeksan yhdeksän kymmenen sata tuhat miljoona
    miljardi ensimmäinen toinen kolmas neljäs tammikuu helmikuu maaliskuu huhtikuu toukokuu kesäkuu
    heinäkuu elokuu syyskuu lokakuu marraskuu joulukuu
    üks kaks kolm neli viis kuus seitse kaheksa üheksa kümme sada miljon miljard esimene teine
    neljas jaanuar veebruar märts aprill mai juuni juuli august september oktoober
    november detsember
""")
# What each word comes to, where changing it for another would change the news.
SENSES = {word: sense for sense, words in _SENSES.items() for word in words.split()}
SENSES |= {word: word for word in _COUNTS}

# How a byline or a footer begins, and the agencies and outlets that one may name anywhere.
UPDATES = listed("päivitetty uuendatud updated")  # which a time may follow, or the news itself
CREDITS = UPDATES | listed("""
    teksti toimittaja toimittanut kirjoittaja kirjoittanut kuva kuvat lähde julkaistu lue tilaa jaa
    katso seuraa kommentoi artikkeli juttu tekst autor toimetaja toimetas reporter ajakirjanik foto
    allikas avaldatud loe telli jaga vaata jälgi kommenteeri artikkel lugu by source photo published
    read copyright
""")
RIGHTS = re.compile("©|oikeudet pidätetään|õigused (on )?kaitstud|rights reserved", re.IGNORECASE)
OUTLETS = listed("""
    stt yle hs sanomat iltalehti iltasanomat kauppalehti talouselämä mtv bns err postimees delfi
    äripäev õhtuleht päevaleht reuters afp ap http https www
""")
