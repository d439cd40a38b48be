from django import template

from annotation.quality import markup

register = template.Library()
register.filter("markdown", markup.html)
