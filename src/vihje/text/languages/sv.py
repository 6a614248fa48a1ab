"""Swedish."""

from vihje.text.languages.language import Language, word_set

LANGUAGE = Language(
    code="sv",
    name="swedish",
    aliases=word_set("swe svenska ruotsi"),
    stop_words=word_set("""
        aldrig all alla allt alltid andra annan att av bara bli blev bland både bör de del dem
        den denna deras dess dessa det detta dig din dock du där därför då efter eftersom
        eller en enligt ett fick finna finnas flera fram från få för före ganska ge genom god
        gå göra ha han hans har hel hela hennes hon honom hos hur här i icke igen in ingen
        inom inte jag ju kan komma kunna man med medan mellan men mer mest mig min mot mycket
        många måste ned ni nu ny någon något några när och också om oss på redan samma
        samt sedan sig sin sitt ska skola skulle som stor så sådan säga ta till tre två under
        upp ur ut utan vad var vara varför varje vem vi vid vilja vilken vår än ändå är
        även år åt över
    """),
    abbreviations=word_set("""
        ang bl.a ca d.v.s dr dvs enl f.d fr.o.m jfr kl nr p.g.a prof red resp s s.k t.ex t.o.m tel
    """),
    conjunctions=word_set("och eller samt"),
    references=word_set("källor källförteckning referenser litteratur litteraturförteckning"),
    keywords=word_set("nyckelord ämnesord"),
    genres=word_set(
        "avhandling kandidatavhandling magisteravhandling doktorsavhandling "
        "examensarbete lärdomsprov diplomarbete uppsats gradu"
    ),
    institutions=word_set(
        "universitet universitetet högskola högskolan akademi fakulteten institutionen"
    ),
)
