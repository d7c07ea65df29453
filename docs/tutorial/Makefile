CFLAGS ?= -O2
LDLIBS = -lOpenCL

all: host product.fast.cl

%.fast.cl: %.cl
	clrewrite $< -o $@ -MD

check: all
	clrewrite check product.cl
	clrewrite verify product.cl product.fast.cl
	./host product.fast.cl

.PHONY: all check
-include $(wildcard *.d)
