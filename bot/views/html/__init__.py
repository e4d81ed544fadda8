"""The report and the web pages as HTML, from one set of templates."""
