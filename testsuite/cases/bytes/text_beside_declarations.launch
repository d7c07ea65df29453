[trailing]
kernel = trailing
kernel.options = -DCOLUMNS=64 | -DCOLUMNS=48 -DTIGHT -DPRAGMA
global = 3
n = 96
in = random(global * 128)
out = random(global * 16)

[preceded]
kernel = preceded
kernel.options = -DCOLUMNS=64 | -DCOLUMNS=48 -DTIGHT -DPRAGMA
global = 3
n = 96
in = random(global * 128)
out = random(global * 16)

[bound]
kernel = bound
kernel.options = -DCOLUMNS=64 | -DCOLUMNS=48 -DTIGHT -DPRAGMA
global = 3
n = 96
in = random(global * 128)
out = random(global * 16)
