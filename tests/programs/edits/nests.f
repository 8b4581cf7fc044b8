C     Loops in fixed form, with numbered ends and continuation lines.
      PROGRAM NESTS
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (N = 37, M = 53)
      DIMENSION A(N,M), B(M,N), X(N)
      H = 0.3D0
      DO 10 I = 1, N
      DO 10 J = 1, M ! edit: interchange parallelize
         A(I,J) = 1 + SIN(DBLE(I)
C        A comment within a statement.
     &      + 7 * J)
   10 CONTINUE
      DO 30 J = 1, M
         DO 20 I = 1, N ! edit: tile
   20       B(J,I) = A(I,J)
   30 CONTINUE
      DO 50 I = 1, N
         SUMOFTHEROW = 0
         DO 40 J = 1, M ! edit: interchange cheaper-math reciprocal
            SUMOFTHEROW = SUMOFTHEROW + (A(I,J) + B(J,1))**2.5D0 / H
   40    CONTINUE
         X(I) = SUMOFTHEROW
   50 CONTINUE
      TOTAL = 0
      BIGGESTOFTHEM = 0
      DO 60 I = 1, N ! edit: parallelize simd-reduction
         TERMOFTHESUM = I * X(I) + B(5,I)
         TOTAL = TOTAL + TERMOFTHESUM
         IF (X(I) .GT. BIGGESTOFTHEM) BIGGESTOFTHEM = X(I)
   60 CONTINUE
      COUNT = 0
C$OMP PARALLEL DO
C$OMP&SHARED(COUNT, X)
      DO 70 I = 1, N ! edit: private-copies schedule
C$OMP ATOMIC
         COUNT = COUNT + I
   70 CONTINUE
      PRINT '(ES25.17)', TOTAL, BIGGESTOFTHEM, COUNT
      END
