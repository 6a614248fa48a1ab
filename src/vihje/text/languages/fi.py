"""Finnish."""

from vihje.text.languages.language import Language, word_set

LANGUAGE = Language(
    code="fi",
    name="finnish",
    aliases=word_set("fin suomi"),
    stop_words=word_set("""
        aika aikaan aikana aina ainakin aivan alkaa alla antaa asia asti edelleen edes eli ehkä
        ei eikä eivät emme en ennen ensi entä enemmän enää eri erittäin erityisesti eräs
        esim esimerkiksi et ette ettei että haluta he heti hieman hyvin hyvä hän ihan ilman
        itse ja jo johon joilla joiden joissa joita joka jokainen jokin joko joku jolla jolloin
        jonka jopa jos joskus jossa josta jota joten jotka jotta juuri jälkeen kaikki kaksi
        kanssa kautta kertoa ko koko kolme koska koskaan kuin kuinka kuitenkin kuka kukaan kun
        kuten kyllä lisäksi liian lähes me melko mikä mikään miksi millainen milloin minä
        missä mistä miten mitä mm moni mukaan mukana mutta muu muun muassa muutama myös
        myöhemmin ne niiden niin niitä noin nuo nyt näiden näin näitä nämä olla oli oma
        on osa ovat paitsi paljon pian pitää pitkin saada saakka sama sanoa se sekä sellainen
        sen siellä siihen siinä siis siitä siksi silloin sillä silti sinä sitten sitä suuri
        taas tai takia te tehdä toinen tuo tulla tuli tähän tällainen tämä tämän tänä
        tässä tästä tätä täytyä usea usein uusi vaan vai vaikka vain varten vasta vastaan
        vielä viime voi voida vuoksi vuonna vuosi vähän yhä yksi yleensä yli
    """),
    abbreviations=word_set("""
        ao em ent eo esim fil fl huom ko kpl ks ml mm mr mrs n ns nk nro op os prof puh s so st
        synt t tav toim tri ts v vrt vt
    """),
    conjunctions=word_set("ja tai sekä eikä että"),
    references=word_set("lähteet lähdeluettelo kirjallisuus kirjallisuusluettelo viitteet"),
    keywords=word_set("avainsanat asiasanat hakusanat"),
    genres=word_set(
        "tutkielm kandidaatintutkielm maisterintutkielm opinnäyte opinnäytte "
        "diplomity kandidaatinty insinöörity väitöskirj gradu"
    ),
    institutions=word_set(
        "yliopisto korkeakoulu tiedekunta laitos osasto koulutusohjelma tutkinto-ohjelma"
    ),
)
