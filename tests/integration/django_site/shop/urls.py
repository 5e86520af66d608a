import csv

from django.contrib import admin
from django.contrib.sessions.models import Session
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import path
from rest_framework import generics, pagination, permissions, serializers

from shop.models import Lamp

COLUMNS = ["id", "name", "kind", "stock"]
NOTICE = """{% extends "admin/base_site.html" %}{% block content %}<h2>Hups</h2><p>Odota hetki.</p>{% endblock %}"""


def ending_sessions(respond):
    """After `/end-sessions?every=N`, every Nth page of lamps finds that all sessions have expired."""
    state = {"every": 0, "pages": 0, "logins": 0}

    def middleware(request):
        if request.path == "/end-sessions":
            logins = state["logins"]
            state.update(every=int(request.GET["every"]), pages=0, logins=0)
            return HttpResponse(str(logins))
        if request.path == "/admin/login/" and request.method == "POST":
            state["logins"] += 1
        if state["every"] and request.path.startswith(("/admin/shop/", "/api/")):
            state["pages"] += 1
            if state["pages"] % state["every"] == 0:
                Session.objects.all().delete()
        return respond(request)

    return middleware


def showing_notices(respond):
    """After `/notice?at=ADDRESS&times=N`, that address has a notice in the admin's own layout, N times."""
    state = {"at": None, "times": 0}

    def middleware(request):
        if request.path == "/notice":
            state.update(at=request.GET["at"], times=int(request.GET["times"]))
            return HttpResponse()
        if state["times"] and request.get_full_path() == state["at"]:
            state["times"] -= 1
            context = RequestContext(request, admin.site.each_context(request) | {"title": "Huomio"})
            return HttpResponse(Template(NOTICE).render(context))
        return respond(request)

    return middleware


@admin.register(Lamp)
class LampAdmin(admin.ModelAdmin):
    list_display = COLUMNS
    list_filter = ("kind",)
    search_fields = ("name",)
    ordering = ("id",)
    list_per_page = 40
    actions = ("export",)

    @admin.action(description="Export as CSV")
    def export(self, request, lamps):
        response = HttpResponse(content_type="text/csv; charset=utf-8")
        csv.writer(response).writerows([COLUMNS, *lamps.values_list(*COLUMNS)])
        return response


class LampSerializer(serializers.ModelSerializer):
    class Meta:
        model = Lamp
        fields = COLUMNS


def api(paging, **settings):
    return generics.ListAPIView.as_view(
        queryset=Lamp.objects.order_by("id"),
        serializer_class=LampSerializer,
        pagination_class=type("Paging", (paging,), {"page_size": 80, "default_limit": 80, "ordering": "id"}),
        **settings,
    )


urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/pages", api(pagination.PageNumberPagination)),
    path("api/offsets", api(pagination.LimitOffsetPagination)),
    path("api/cursor", api(pagination.CursorPagination)),
    path("api/private", api(pagination.PageNumberPagination, permission_classes=[permissions.IsAuthenticated])),
]
