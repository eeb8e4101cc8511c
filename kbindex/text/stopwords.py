"""Function words.

Stock stop lists also hold topical words ("computer", "state", "interest"), so these are the project's own:
articles, pronouns, prepositions, conjunctions, auxiliaries and a few adverbs. In other languages, idf alone
keeps function words down.
"""

from functools import cache

_WORDS = {
    "en": """
        a about above across after again against all almost along already also although always am among an
        and another any anyone anything are aren around as at be because been before behind being below
        beside besides between beyond both but by can cannot could couldn did didn do does doesn doing don
        done down during each eg either else enough etc even ever every everyone everything few for from
        further had hadn has hasn have haven having he hence her here hereby herein hers herself him himself
        his how however i ie if in indeed inside instead into is isn it its itself just least less ll many
        may me might more moreover most much must my myself neither never no none nor not nothing now of off
        often on once one only onto or other others otherwise ought our ours ourselves out over own per
        perhaps quite rather re same several shall she should shouldn since so some someone something
        sometimes still such than that the their theirs them themselves then there thereby therefore therein
        thereof thereto these they this those though through throughout thus till to too toward towards
        under unless until up upon us ve very via was wasn we were weren what whatever when whenever where
        whereas whereby wherever whether which whichever while who whoever whom whose why will with within
        without would wouldn yet you your yours yourself yourselves
    """,
    "de": """
        ab aber alle allem allen aller allerdings alles als also am an andere anderem anderen anderer
        anderes anhand ans auch auf aufgrund aus ausser ausserdem bei beide beiden beim bereits bin bis bist
        bzw da dabei dadurch dafür dagegen daher damit danach dann daran darauf daraus darf darin darum
        darunter darüber das dass davon davor dazu dein deine dem den denen denn dennoch der deren des
        deshalb dessen dich die dies diese diesem diesen dieser dieses dir doch dort du durch dürfen ein
        eine einem einen einer eines einige einigen einiger er es etwa etwas euch euer für gegen gegenüber
        gemäss gewesen habe haben hast hat hatte hatten hier hierbei hierfür hierzu hin hinter hätte hätten
        ich ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im immer in indem innerhalb ins ist ja je jede
        jedem jeden jeder jedes jedoch jene jenen jener jetzt kann kein keine keinem keinen keiner konnte
        konnten können könnte könnten man manche mehr mehrere mehreren mein meine meinem meinen meiner mich
        mir mit mittels muss musste mussten müssen nach nachdem neben nicht nichts nie noch nun nur ob
        obwohl oder oft ohne schon sehr sei seien sein seine seinem seinen seiner seines seit selbst sich
        sie sind so sogar solche solchen solcher soll sollen sollte sollten somit sondern sowie sowohl
        trotz um und uns unser unsere unserem unseren unserer unter usw viel viele vielen vom von vor wann
        war waren warum was weder wegen weil welche welchem welchen welcher welches wenig wenn wer werde
        werden wie wieder will wir wird wo wobei wollen worden wurde wurden während wäre wären würde würden
        zu zudem zum zur zwar zwischen über
    """,
    "fr": """
        à afin ai aient ainsi ait alors après as assez au aucun aucune auprès auquel aura auraient aurait
        auront aussi autre autres aux auxquels avaient avait avant avec avez avoir avons ayant beaucoup bien
        car ce ceci cela celle celles celui cependant ces cet cette ceux chacun chacune chaque chez ci comme
        comment contre dans de depuis des desquels doit doivent donc dont du duquel durant dès déjà elle
        elles en encore entre envers es est et etc eu eux ici il ils jamais je jusqu jusque la laquelle le
        lequel les lesquelles lesquels leur leurs lors lorsqu lorsque lui là ma mais malgré me mes moi moins
        mon même mêmes ne ni non nos notamment notre nous on ont ou outre où par parce parmi pas pendant peu
        peut peuvent plus plusieurs pour pourquoi pourra pourrait pouvez puis puisque qu quand que quel
        quelle quelles quelque quelques quels qui quoi rien sa sans se selon sera seraient serait seront ses
        si soi soient soit son sont sous souvent suis sur ta tandis tant te tel telle telles tels tes toi
        ton toujours tous tout toute toutefois toutes trop très tu un une vers via vos votre vous y ça
        également étaient était étant été êtes être
    """,
    "it": """
        a abbia abbiamo abbiano ad agli ai al alcune alcuni all alla alle allo allora altra altre altri
        altro anche ancora attraverso avere aveva avevano avrebbe avuto che chi ci ciascun ciascuna ciascuno
        cioè circa ciò coi col come con contro così cui da dagli dai dal dall dalla dalle dallo degli dei
        del dell della delle dello dentro deve devono di dopo dove durante e ecc ed egli era erano essa esse
        essendo essere essi esso fino fosse fra fu furono già gli ha hai hanno ho il in inoltre invece io la
        le lei li lo loro lui là ma mai me mediante meno mentre mi mia mio molta molte molti molto ne negli
        nei nel nell nella nelle nello nessun nessuna noi non nonché nostra nostre nostri nostro né o ogni
        oltre oppure ossia per perché perciò però più poco poi poiché possa possono potrebbe presso propria
        proprie propri proprio può qua qual qualche quale quali qualsiasi quando quanto quasi quei quell
        quella quelle quelli quello quel quest questa queste questi questo qui quindi saranno sarebbe sarà
        se sempre senza si sia siamo siano solo sono sopra sotto spesso sta stanno stata state su sua sue
        sugli sui sul sull sulla sulle sullo suo suoi sé tale tali tanto te ti tra tramite troppo tu tua tuo
        tutta tuttavia tutte tutti tutto un una uno vengono verso vi viene voi vostra vostro è
    """,
    "es": """
        a además ahora al algo alguna algunas alguno algunos algún allí ambos ante antes aquel aquella
        aquellas aquellos aquí así aun aunque aún cada casi como con contra cual cuales cualquier cuando
        cuya cuyas cuyo cuyos cuál cómo de debe deben del dentro desde después dicha dichas dicho dichos
        donde durante dónde e el ella ellas ello ellos en entonces entre era eran es esa esas ese eso esos
        esta estaba estaban estar estas este esto estos estuvo está están esté etc fue fuera fueron ha haber
        habrá había habían hacia han hasta hay haya hayan he hemos hubo incluso la las le les lo los luego
        me mediante menos mi mientras mis misma mismas mismo mismos mucha muchas mucho muchos muy más nada
        ni ninguna ningún no nos nosotros nuestra nuestras nuestro nuestros nunca o os otra otras otro otros
        para pero poco podrá podrán podría por porque puede pueden pues que quien quienes quién qué se sea
        sean según ser será serán sería si sido siempre siendo sin sino sobre solo somos son soy su sus sí
        sólo tal tales también tampoco tan tanto te tenía tiene tienen toda todas todavía todo todos tras tu
        tus tú u un una unas uno unos usted ustedes varias varios y ya yo él
    """,
}


@cache
def stopwords(language: str) -> frozenset[str]:
    """The language's function words, folded."""
    return frozenset(_WORDS.get(language, "").split())
