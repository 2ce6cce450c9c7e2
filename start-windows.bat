@echo off
rem Double-click to open cohortbench. The window stays open on an error, so that it can be read.
setlocal
title cohortbench
if not exist "%~dp0run.py" goto not_extracted

rem Each is tried, since Windows has a "python" that only points to its Store.
set "python=py -3"
call %python% -c "import sys" >nul 2>nul
if "%errorlevel%"=="0" goto found
set "python=python"
call %python% -c "import sys" >nul 2>nul
if "%errorlevel%"=="0" goto found
set "python=python3"
call %python% -c "import sys" >nul 2>nul
if "%errorlevel%"=="0" goto found
echo cohortbench needs Python, and there is none on this computer.
echo Install it from https://www.python.org/downloads/ and double-click this file again.
goto failed

:not_extracted
echo This file needs the rest of cohortbench beside it.
echo If it is in a ZIP file, right-click that, choose Extract All, and start it from the new folder.
goto failed

:found
call %python% "%~dp0run.py" %*
if "%errorlevel%"=="0" exit /b 0

:failed
echo.
pause
exit /b 1
