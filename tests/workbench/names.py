"""Names that markup, a spreadsheet or a shortcut would each misread."""

CLAP, KICK, SQUAT = "<b>clap</b> & co", "=kick(1)", 'squat "é" <script>document.title=1</script>'
NAMES = {"clap": CLAP, "kick": KICK, "squat": SQUAT}
SUBJECTS = ("<i>Ann", "Bo", "Zoë")
MISLABELLED = "clap-0-0.csv"
