from django.urls import include, path

from frontend.results import api, pages

app_name = "results"

_pages = [
    path("analyses/", pages.analysis, name="analyses"),
    path("analyses/<slug:section>/", pages.analysis, name="analysis"),
    path("analyses/<slug:section>/<str:file>", pages.exhibit, name="exhibit"),
    path("report.html", pages.report, name="report"),
    path("exports/", pages.exports, name="exports"),
    path("exports/<int:pk>/dataset.zip", pages.export_file, name="export-file"),
    path("exports/<int:pk>/delete/", pages.delete_export, name="delete-export"),
    path("recruitment-ids.csv", pages.recruits, name="recruits"),
]
_api = [
    path("analyses/", api.Analyses.as_view(), name="api-analyses"),
    path("analyses/<slug:section>/", api.Analysis.as_view(), name="api-analysis"),
    path("analyses/<slug:section>/<str:file>", api.ExhibitFile.as_view(), name="api-exhibit"),
    path("report.html", api.Report.as_view(), name="api-report"),
    path("exports/", api.Exports.as_view(), name="api-exports"),
    path("exports/<int:pk>/", api.OneExport.as_view(), name="api-export"),
    path("exports/<int:pk>/dataset.zip", api.ExportFile.as_view(), name="api-export-file"),
    path("recruitment-ids.csv", api.Recruits.as_view(), name="api-recruits"),
]
urlpatterns = [
    path("console/studies/<slug:slug>/", include(_pages)),
    path("api/v1/studies/<slug:slug>/", include(_api)),
]
