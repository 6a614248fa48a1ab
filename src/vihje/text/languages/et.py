"""Estonian."""

from vihje.text.languages.language import Language, word_set

LANGUAGE = Language(
    code="et",
    name="estonian",
    aliases=word_set("est eesti viro"),
    stop_words=word_set("""
        aasta aastal aga ainult alates alati all alla andma asi eelmine eest ega ehk ei enam enne
        eri eriti esimene et hakkama hea hiljem iga ikka ilma ise ja jaoks ju juba just juures
        järel järgi jääma ka kaks kas kaudu keegi kes kogu kohta kolm koos kord kui kuid
        kuidas kuigi kuna kuni kus kõige kõik küll ligi läbi ma me meie mida mille miks
        milline mina minema mingi mis miski mitte mitu muu mõni nad nagu need nemad nii ning
        nüüd näiteks ole olema oli oma on osa palju peale pidama pole poolt praegu puhul
        pärast rohkem saama sa sama samas samuti see seal seda seega sel selle selline sest siin
        siis siiski sina suur sõnul ta tagasi tahtma te teatama tegema teie teine tema tulema
        tõttu umbes uus vaid vastu veel vähe väga välja või võima ära üks üle üles
        ütlema
    """),
    abbreviations=word_set("""
        dr hr ingl jrk koost kt lg lk lp mnt nn nr nt pr prof pst s sh st tel tn toim u v vrd vt
    """),
    conjunctions=word_set("ja ning või ega kui"),
    references=word_set("kirjandus allikad viited"),
    keywords=word_set("märksõnad võtmesõnad"),
    genres=word_set("bakalaureusetöö magistritöö doktoritöö lõputöö väitekir"),
    institutions=word_set("ülikool kõrgkool teaduskond instituut õppekava"),
)
