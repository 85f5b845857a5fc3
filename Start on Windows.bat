@echo off
rem Double-click this. It sets up what is missing, all inside .launcher in this folder, and opens the page.
setlocal
title Spit Referee
pushd "%~dp0"
if not exist pyproject.toml goto still_zipped
set "UV_UNMANAGED_INSTALL=%CD%\.launcher"
set "UV_PYTHON_INSTALL_DIR=%CD%\.launcher\python"
set "UV_NO_CACHE=1"
rem Windows PowerShell cannot load the modules of a later PowerShell.
set "PSModulePath="

rem What was installed, and where: a folder that is moved or updated is set up afresh.
if not exist .launcher mkdir .launcher
cd >.launcher\wanted
type pyproject.toml >>.launcher\wanted
fc /b .launcher\wanted .launcher\installed >nul 2>&1 || goto set_up
.launcher\env\Scripts\python.exe -c "pass" >nul 2>&1 && goto play

:set_up
echo Setting up Spit Referee. This needs the internet and a few minutes, the first time only.
del .launcher\installed .launcher\loads >nul 2>&1
echo Step 1 of 3: getting the installer
.launcher\uv.exe --version >nul 2>&1 || powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/0.14.0/install.ps1 | iex"
echo Step 2 of 3: getting Python
rem On Arm too, where Windows emulates it: some of the parts have no build for Arm.
.launcher\uv.exe venv --clear --no-project --managed-python --python cpython-3.13-windows-x86_64-none .launcher\env || goto failed
echo Step 3 of 3: getting the referee's parts
.launcher\uv.exe pip install --python .launcher\env\Scripts\python.exe --only-binary :all: --compile-bytecode --editable . || goto failed
copy /y .launcher\wanted .launcher\installed >nul

:play
if exist .launcher\loads goto start
rem These parts need libraries of Microsoft's that not every PC has.
.launcher\env\Scripts\python.exe -c "import referee, onnxruntime" >.launcher\why.txt 2>&1 || goto no_runtime
.launcher\env\Scripts\python.exe -c "import cv2" >.launcher\why.txt 2>&1 || goto no_media
echo yes>.launcher\loads

:start
.launcher\env\Scripts\python.exe -m referee %* && exit /b 0
goto stop

:no_runtime
echo.
echo Spit Referee needs the latest Visual C++ runtime, which is free from Microsoft. Get it from
echo     https://aka.ms/vc14/vc_redist.x64.exe
echo Install it, and double-click this file again. If you have done so, .launcher\why.txt says what is wrong.
goto stop

:no_media
echo.
echo Spit Referee cannot load its picture library. On an N edition of Windows, add the Media Feature Pack:
echo search Settings for Optional features, add it, restart the PC, and double-click this file again.
echo On any other edition, .launcher\why.txt says what is wrong.
goto stop

:still_zipped
echo This file is still inside the ZIP. Right-click the ZIP, choose Extract All, and double-click it in the new folder.
goto stop

:failed
echo.
echo Setting up did not finish. Check the internet connection, and double-click this file again.
echo Spit Referee needs 64-bit Windows 10 or 11, and 2 GB of free space.

:stop
pause
exit /b 1
