def test_the_server_reports_its_health_its_queues_and_its_schema(server):
    assert server.http.get("/healthz").json() == {"status": "ok"}
    assert server.http.head("/healthz").status_code == 200
    queues = server.http.get("/api/status").json()["queues"]
    assert set(queues) == {"crawl", "extract", "index", "export", "default"}
    assert "/api/jobs" in server.http.get("/openapi.json").json()["paths"]
