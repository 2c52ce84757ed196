from django.db import models


class Order(models.Model):
    email = models.EmailField()


class Seat(models.Model):
    number = models.IntegerField(unique=True)
    order = models.OneToOneField(Order, on_delete=models.CASCADE)
