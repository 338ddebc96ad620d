"""The box: the list that a site shows, which is the prediction less what is no use to show."""
