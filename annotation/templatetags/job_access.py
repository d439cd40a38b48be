from django import template

from annotation import project_jobs

register = template.Library()
register.filter(project_jobs.may_steer)
