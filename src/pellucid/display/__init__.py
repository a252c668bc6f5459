"""What people see. Nothing here changes a result, so an edit reruns only the report."""
