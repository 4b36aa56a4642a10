@"%~dp0runtime\python.exe" -I -m learnerapp %*
