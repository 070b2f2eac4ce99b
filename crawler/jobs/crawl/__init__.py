"""The crawl job. Nothing here knows a site by name, or that arq exists.

job ─► platform_run ─► quota ─► listing ─► scan ─► filters, novelty
                            └─► fetch ───► jobs.downloading
"""
