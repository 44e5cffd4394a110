"""Each kind's figure: which charts go on the page, and its pictures of single runs."""
