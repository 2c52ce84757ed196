from django.urls import path

from . import views

urlpatterns = [
    path("orders/<int:seat>/<email>", views.order),
    path("primes/<int:below>", views.primes),
    path("codes/<code>", views.code),
    path("labels/<text>", views.label),
    path("jobs/<id>", views.job),
]
