[types]
global = 4
kernel.options = -DT=uchar | -DT=pair | -DT=float2
in = random(8)
out = zeros(8)
