from django.db import models

KINDS = ["desk", "floor", "wall"]


class Lamp(models.Model):
    name = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=[(kind, kind) for kind in [*KINDS, "garden"]])
    stock = models.IntegerField()

    def __str__(self):
        return self.name
